// Python's pickle format, protocols 2 to 5, as Lib/pickletools.py describes it. Nothing is imported or called:
// a class, and a call of one, become plain records that say what Python would have done.
#pragma once

#include "weights/byte_reader.hpp"

#include <deque>
#include <vector>

namespace fovea::weights {

struct PickledObject {
    enum class Kind {
        other,      ///< None, a float or anything else that is of no use here
        integer,    ///< `integer`
        text,       ///< `text`
        sequence,   ///< `items`: a tuple, list or set
        dict,       ///< `entries`
        global,     ///< `text` in `module`
        call,       ///< of the global `text` in `module`, with `items`; it may be given `entries`, as an OrderedDict is
        persistent, ///< a reference to data outside the pickle, described by `items`
    };

    Kind kind = Kind::other;
    std::int64_t integer = 0;
    std::string_view text = {};
    std::string_view module = {};
    std::vector<const PickledObject*> items = {};
    std::vector<std::pair<const PickledObject*, const PickledObject*>> entries = {};
    const PickledObject* state = nullptr; ///< what Python would have set its attributes from

    /// These throw an InputError if the object is not of that form.
    const PickledObject& item(std::size_t index) const;
    std::int64_t as_integer() const;
};

/// One pickle. Its objects may refer to each other in cycles, and their text is a view of the bytes.
class Pickle {
public:
    /// Reads up to the pickle's end. Memory is bounded whatever the bytes say; a fault is an InputError.
    explicit Pickle(ByteReader& bytes);
    Pickle(const Pickle&) = delete;
    Pickle& operator=(const Pickle&) = delete;

    const PickledObject& root() const { return *root_; }
    const std::deque<PickledObject>& objects() const { return objects_; }

private:
    std::deque<PickledObject> objects_;
    const PickledObject* root_;
};

} // namespace fovea::weights
