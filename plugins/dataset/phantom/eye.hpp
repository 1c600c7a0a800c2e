#pragma once

#include <fovea/image.hpp>
#include <fovea/random.hpp>

namespace fovea::phantom {

using Colour = std::array<float, 3>;

/// A place in the frame, which spans -1..1 to the right and downwards.
struct Point {
    double x = 0;
    double y = 0;
};

/// A drawing of a fundus. It is defined without pixels, so it is the same eye at every size.
class Eye {
public:
    struct Traits {
        std::uint64_t patient = 0; ///< a seed; it sets the pigment, which both eyes share
        bool left = false;
        bool diseased = false;
        Colour gain{1, 1, 1}; ///< of the camera
    };

    explicit Eye(const Traits& traits);

    /// `out` is square.
    void draw(Image out) const;
    /// 1 on a lesion, else 0, for an image of `size` by `size`.
    void draw_mask(int size, std::span<float> out) const;

private:
    struct Segment {
        Point from;
        Point to;
        double radius = 0;
        double darkness = 0;
    };

    struct Lesion {
        Point centre;
        double radius = 0;
        double phase = 0; ///< of its lobes
        Colour colour{};

        /// How far `point` lies within its outline; negative outside.
        double depth(Point point) const;
    };

    void grow_vessels(Random& random);
    void grow(Random& random, Segment last, double heading, double turn, int steps);
    void scatter_lesions(Random& random);
    Colour tissue(Point point) const;
    std::vector<float> vessel_shade(int size) const;

    Colour gain_;
    Colour pigment_{};
    Point disc_;
    Point macula_;
    double disc_radius_ = 0;
    std::array<double, 4> mottle_{};
    std::vector<Segment> vessels_;
    std::vector<Lesion> lesions_;
};

} // namespace fovea::phantom
