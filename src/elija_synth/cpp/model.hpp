// What the kernel is given and what it fills in. Units are cgs: cm, g, s, dyn.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace elija {

constexpr int kSections = 29;  // glottis to lips, with as many points on each contour
constexpr int kTonguePoints = 25;
constexpr int kNoseSections = 13;
constexpr int kPlaces = 6;

constexpr float kStepRateHz = 48000;
constexpr int kStepsPerFrame = 48;  // the tract takes a new shape every millisecond
constexpr int kSamplesPerFrame = kStepsPerFrame / 2;
constexpr float kFrameSeconds = kStepsPerFrame / kStepRateHz;
constexpr int kFramesPerReport = 10;  // touch and trajectory come at 100 Hz
constexpr int kTaps = 24;

// The columns of a score. elija_synth.score.Channel explains each, in the same order. Any
// columns past kBodyChannels move by the same law, and are reported as the trajectory.
enum Channel {
  kJaw, kDorsumPosition, kDorsumShape, kApex, kLipHeight, kLipProtrusion, kLarynxHeight,
  kSpread, kLoudness, kPitch, kVelum, kBreath,
  kLips, kTip, kBack, kCurl,
  kLipGap, kTipGap, kBackGap, kTipRetraction, kSibilance, kLateral,
  kBodyChannels
};
constexpr int kMaxChannels = 2 * kBodyChannels;

template <int Rows, int Columns>
using Table = std::array<std::array<float, Columns>, Rows>;

// One speaker. A row of tongue, lips or larynx is a mean, then the change for each factor.
struct Anatomy {
  Table<kTonguePoints, 5> tongue;
  Table<3, 4> lips;
  Table<4, 3> larynx;
  Table<kTonguePoints, 4> grid;  // each line's origin x, y and direction x, y
  std::array<float, kTonguePoints> wall;
  std::array<float, 2> upper_lip;
  Table<kSections - 2, 2> area_law;  // area = [0] * width ^ [1]
  std::array<float, kSections> section_scale;
  std::array<float, kNoseSections> nose_areas;  // port to nostrils, at adult size
  std::array<float, 8> pulse;                   // glottal pulse: polynomial, highest power first
  std::array<float, kTaps> output_filter;
  float scale;
  float f0_hz;
  float glottis_depth;  // of the plug of air between spread folds, at adult size
  float aspiration;     // the noise in the flow between spread folds, as a share of that flow
  float creak;          // how far below its goal the pitch starts, if the folds are together
  bool extended;
  bool breathing;
};

// From `frame` on, a channel heads for `goal` with stiffness `beta`.
struct Move {
  std::int32_t frame;
  float goal;
  float beta;
};

// One utterance. The first row of moves is also where the channels start.
struct Job {
  const Move* moves;  // (rows, channels)
  int rows;
  int frames;
  float* samples;     // (frames * kSamplesPerFrame)
  float* touch;       // (reports, kPlaces)
  float* trajectory;  // (reports, channels - kBodyChannels)
};

// A move, filed under the SIMD lane and the channel that it belongs to.
struct Cue {
  Move move;
  int lane;
  int channel;
};

// A tract at rest.
struct Outline {
  float areas[kSections];
  float lengths[kSections];
  float inner[kSections][2];
  float outer[kSections][2];
};

}  // namespace elija
