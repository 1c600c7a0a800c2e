#include "weights/pickle.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace fovea::weights {
namespace {

using Kind = PickledObject::Kind;

/// A ViT-L with its optimizer has some 20 thousand objects.
constexpr std::size_t max_objects = 1'000'000;
/// Operations, and references copied; each costs at most a pointer or two.
constexpr std::size_t max_steps = 10'000'000;

void expect(bool holds) {
    if (!holds) throw InputError("its pickle is damaged\ncopy or download it again");
}

class Machine {
public:
    Machine(ByteReader& bytes, std::deque<PickledObject>& objects)
        : bytes_(bytes), objects_(objects), other_(&objects.emplace_back()) {}

    const PickledObject* run() {
        for (auto code = bytes_.number<std::uint8_t>(); code != '.'; code = bytes_.number<std::uint8_t>()) {
            if (++steps_ > max_steps || objects_.size() + memo_.size() > max_objects)
                throw InputError("its pickle holds too many objects\nsave the model's state_dict() alone");
            if (!scalar(code) && !container(code) && !instance(code) && !housekeeping(code))
                throw InputError(fmt::format("its pickle has the unknown operation {:#04x}\n"
                                             "save it again with torch.save and its default protocol",
                                             code));
        }
        return pop();
    }

private:
    using Objects = std::vector<const PickledObject*>;

    bool scalar(std::uint8_t code) {
        switch (code) {
        case 'N': return push_other(0);                                          // NONE
        case 'G': return push_other(8);                                          // BINFLOAT
        case 0x8b: return push_other(bytes_.number<std::uint32_t>());            // LONG4
        case 0x88: return push_integer(1);                                       // NEWTRUE
        case 0x89: return push_integer(0);                                       // NEWFALSE
        case 'K': return push_integer(bytes_.number<std::uint8_t>());            // BININT1
        case 'M': return push_integer(bytes_.number<std::uint16_t>());           // BININT2
        case 'J': return push_integer(bytes_.number<std::int32_t>());            // BININT
        case 0x8a: return push_long(bytes_.take(bytes_.number<std::uint8_t>())); // LONG1
        case 'U': // SHORT_BINSTRING, SHORT_BINBYTES, SHORT_BINUNICODE
        case 'C':
        case 0x8c: return push_text(bytes_.number<std::uint8_t>());
        case 'T': // BINSTRING, BINBYTES, BINUNICODE
        case 'B':
        case 'X': return push_text(bytes_.number<std::uint32_t>());
        case 0x8d: // BINUNICODE8, BINBYTES8, BYTEARRAY8
        case 0x8e:
        case 0x96: return push_text(bytes_.number<std::uint64_t>());
        default: return false;
        }
    }

    bool container(std::uint8_t code) {
        switch (code) {
        case '}': return push({.kind = Kind::dict}); // EMPTY_DICT
        case ')':                                    // EMPTY_TUPLE, EMPTY_LIST, EMPTY_SET
        case ']':
        case 0x8f: return push({.kind = Kind::sequence});
        case 't': // TUPLE, FROZENSET
        case 0x91: return push({.kind = Kind::sequence, .items = pop_to_mark()});
        case 0x85: // TUPLE1, TUPLE2, TUPLE3
        case 0x86:
        case 0x87: return push({.kind = Kind::sequence, .items = pop(code - 0x84)});
        case 'a': return append(pop(1)); // APPEND
        case 'e':                        // APPENDS, ADDITEMS
        case 0x90: return append(pop_to_mark());
        case 's': return set_entries(pop(2));        // SETITEM
        case 'u': return set_entries(pop_to_mark()); // SETITEMS
        default: return false;
        }
    }

    bool instance(std::uint8_t code) {
        switch (code) {
        case 'c': { // GLOBAL
            const std::string_view module = bytes_.line();
            return push({.kind = Kind::global, .text = bytes_.line(), .module = module});
        }
        case 0x93: { // STACK_GLOBAL
            const Objects names = pop(2);
            return push({.kind = Kind::global, .text = names[1]->text, .module = names[0]->text});
        }
        case 'R': // REDUCE, NEWOBJ
        case 0x81: return push_call(pop(2));
        case 0x92: return push_call(pop(3));                                          // NEWOBJ_EX
        case 'Q': return push({.kind = Kind::persistent, .items = items_of(*pop())}); // BINPERSID
        default: return false;
        }
    }

    bool housekeeping(std::uint8_t code) {
        switch (code) {
        case 0x80: bytes_.skip(1); break;                          // PROTO
        case 0x95: bytes_.skip(8); break;                          // FRAME
        case '(': marks_.push_back(stack_.size()); break;          // MARK
        case '1': pop_to_mark(); break;                            // POP_MARK
        case '0': pop(); break;                                    // POP
        case 'b': set_state(pop()); break;                         // BUILD
        case 'q': remember(bytes_.number<std::uint8_t>()); break;  // BINPUT
        case 'r': remember(bytes_.number<std::uint32_t>()); break; // LONG_BINPUT
        case 0x94: remember(memo_.size()); break;                  // MEMOIZE
        case 'h': recall(bytes_.number<std::uint8_t>()); break;    // BINGET
        case 'j': recall(bytes_.number<std::uint32_t>()); break;   // LONG_BINGET
        default: return false;
        }
        return true;
    }

    bool push(PickledObject object) {
        stack_.push_back(&objects_.emplace_back(std::move(object)));
        return true;
    }

    bool push_other(std::uint64_t length) {
        bytes_.skip(length);
        stack_.push_back(other_);
        return true;
    }

    bool push_integer(std::int64_t value) { return push({.kind = Kind::integer, .integer = value}); }
    bool push_text(std::uint64_t length) { return push({.kind = Kind::text, .text = bytes_.take(length)}); }

    /// Little-endian two's complement, of any length.
    bool push_long(std::string_view digits) {
        if (digits.size() > sizeof(std::int64_t)) return push_other(0);
        std::int64_t value = !digits.empty() && (digits.back() & 0x80) != 0 ? -1 : 0;
        std::memcpy(&value, digits.data(), digits.size());
        return push_integer(value);
    }

    bool push_call(const Objects& parts) {
        return push(
            {.kind = Kind::call, .text = parts[0]->text, .module = parts[0]->module, .items = items_of(*parts[1])});
    }

    const Objects& items_of(const PickledObject& tuple) {
        steps_ += tuple.items.size();
        return tuple.items;
    }

    bool append(const Objects& items) {
        top()->items.insert(top()->items.end(), items.begin(), items.end());
        return true;
    }

    bool set_entries(const Objects& keys_and_values) {
        expect(keys_and_values.size() % 2 == 0);
        for (std::size_t i = 0; i < keys_and_values.size(); i += 2)
            top()->entries.emplace_back(keys_and_values[i], keys_and_values[i + 1]);
        return true;
    }

    void set_state(const PickledObject* state) { top()->state = state; }

    void remember(std::size_t index) { memo_[index] = top(); }

    void recall(std::size_t index) {
        expect(memo_.contains(index));
        stack_.push_back(memo_[index]);
    }

    PickledObject* top() const {
        expect(!stack_.empty());
        return stack_.back();
    }

    const PickledObject* pop() { return pop(1).front(); }

    Objects pop(std::size_t count) {
        expect(count <= stack_.size());
        Objects popped(stack_.end() - count, stack_.end());
        stack_.resize(stack_.size() - count);
        return popped;
    }

    Objects pop_to_mark() {
        expect(!marks_.empty() && marks_.back() <= stack_.size());
        const std::size_t count = stack_.size() - marks_.back();
        marks_.pop_back();
        return pop(count);
    }

    ByteReader& bytes_;
    std::deque<PickledObject>& objects_;
    PickledObject* other_;
    std::vector<PickledObject*> stack_;
    std::vector<std::size_t> marks_;
    std::unordered_map<std::size_t, PickledObject*> memo_;
    std::size_t steps_ = 0;
};

} // namespace

const PickledObject& PickledObject::item(std::size_t index) const {
    expect(index < items.size());
    return *items[index];
}

std::int64_t PickledObject::as_integer() const {
    expect(kind == Kind::integer);
    return integer;
}

Pickle::Pickle(ByteReader& bytes) : root_(Machine(bytes, objects_).run()) {}

} // namespace fovea::weights
