// Performs scores, one in each SIMD lane: a tube's equations are serial, but utterances are
// independent. each_width.hpp compiles this file once for every vector width.

#include "vector_math.inl"

#include "geometry.inl"
#include "tube.inl"

#include "tract.inl"

#include "larynx.inl"

// Critically damped movement: x(t) = goal + (d + (v + beta d) t) exp(-beta t), d = x(0) - goal.
struct Articulators {
  Floats at[kMaxChannels]{}, speed[kMaxChannels]{};
  Floats goal[kMaxChannels]{}, beta[kMaxChannels]{}, decay[kMaxChannels]{};

  void aim(const Cue& cue) {
    goal[cue.channel][cue.lane] = cue.move.goal;
    beta[cue.channel][cue.lane] = cue.move.beta;
    decay[cue.channel][cue.lane] = std::exp(-cue.move.beta * kFrameSeconds);
  }

  void advance(int channels) {
    for (int c = 0; c < channels; ++c) {
      const Floats distance = at[c] - goal[c];
      const Floats drift = (speed[c] + beta[c] * distance) * kFrameSeconds;
      at[c] = goal[c] + (distance + drift) * decay[c];
      speed[c] = (speed[c] - beta[c] * drift) * decay[c];
    }
  }
};

// The larynx and the tract together.
struct Speaker {
  Tract tract;
  Larynx larynx;
  WhiteNoise white;
  float dull = 0, duller = 0, breath = 0;
  Floats mean_pressure[2]{};               // above the glottis, after one and two smoothings
  Floats outflow[kTaps + kStepsPerFrame]{};

  // Flattened, so that each section's number is a constant where the tube meets its sides.
  [[gnu::flatten]] void sound_frame(const Anatomy& body, const Floats* at, const Shape& shape, int frame) {
    const Floats above = at_least(mean_pressure[1], 0);
    tract.reshape(body, at, shape.areas, shape.lengths, above);
    larynx.adjust(body, at, frame, above, white.next());
    for (int i = 0; i < kTaps; ++i) outflow[i] = outflow[kStepsPerFrame + i];
    Floats pressure_sum{};
    for (int step = 0; step < kStepsPerFrame; ++step) {
      const float noise = white.next();
      dull += 0.3f * (noise - dull);
      duller += 0.14f * (dull - duller);
      breath += 0.1f * (white.next() - breath);
      // Voicing pulses the flow, and so the noise.
      const Floats pulsing = 1 + (larynx.folds - 0.6f) * larynx.swing / (larynx.swing + larynx.leak + 1e-6f);
      const Floats shut = tract.begin_step(pulsing * duller, pulsing * (noise - dull));
      const Floats flow = larynx.flow(body, shut, tract.impedance);
      const Floats pressure = shut + tract.impedance * flow * (1 + larynx.aspiration * breath);
      const Tract::Outflow out = tract.end_step(pressure);
      outflow[kTaps + step] = out.lips + out.nostrils + 1.3f * out.throat;
      pressure_sum += pressure;
    }
    mean_pressure[0] += 0.3f * (pressure_sum * (1.f / kStepsPerFrame) - mean_pressure[0]);
    mean_pressure[1] += 0.3f * (mean_pressure[0] - mean_pressure[1]);
  }

  // The far-field pressure at half the step rate, eased into -1 to 1 when it passes 0.7.
  Floats sample(const Anatomy& body, int index) const {
    Floats sum{};
    for (int tap = 0; tap < kTaps; ++tap) sum += body.output_filter[tap] * outflow[2 * index + 2 + tap];
    const Floats linear = clamp(sum, -0.7f, 0.7f), excess = sum - linear;
    return linear + 0.3f * excess / (0.3f + magnitude(excess));
  }
};

// Copies `count` vectors into one row of a lane's output.
inline void copy_lane(const Floats* from, int count, int lane, float* rows, int row) {
  for (int i = 0; i < count; ++i) rows[row * count + i] = from[i][lane];
}

// Performs up to kLanes jobs. `cues` holds all their moves in order of time.
inline void perform(const Anatomy& body, const Job* jobs, int count, int channels,
                    const std::vector<Cue>& cues) {
  Articulators articulators;
  Floats* at = articulators.at;
  Speaker speaker;
  speaker.tract.build_nose(body);
  int frames = 0;
  for (int lane = 0; lane < count; ++lane) {
    frames = std::max(frames, jobs[lane].frames);
    for (int c = 0; c < channels; ++c) at[c][lane] = jobs[lane].moves[c].goal;
  }
  for (int c = 0; c < channels; ++c) articulators.goal[c] = at[c];
  at[kBreath] = Floats{};
  at[kPitch] -= body.creak * (1 - at[kSpread]);

  auto cue = cues.begin();
  for (int frame = 0; frame < frames; ++frame) {
    for (; cue != cues.end() && cue->move.frame <= frame; ++cue) articulators.aim(*cue);
    Shape shape;
    find_shape(body, at, shape);
    speaker.sound_frame(body, at, shape, frame);

    Floats samples[kSamplesPerFrame], touch[kPlaces];
    for (int i = 0; i < kSamplesPerFrame; ++i) samples[i] = speaker.sample(body, i);
    const bool reporting = frame % kFramesPerReport == 0;
    if (reporting) feel(body, at, shape, touch);
    for (int lane = 0; lane < count; ++lane) {
      const Job& job = jobs[lane];
      if (frame >= job.frames) continue;
      copy_lane(samples, kSamplesPerFrame, lane, job.samples, frame);
      if (!reporting) continue;
      const int report = frame / kFramesPerReport;
      copy_lane(touch, kPlaces, lane, job.touch, report);
      copy_lane(at + kBodyChannels, channels - kBodyChannels, lane, job.trajectory, report);
    }
    articulators.advance(channels);
  }
}

// The outlines of up to kLanes rows of kBodyChannels positions.
inline void outline(const Anatomy& body, const float* positions, int count, Outline* outlines) {
  Floats at[kBodyChannels]{};
  for (int lane = 0; lane < count; ++lane)
    for (int c = 0; c < kBodyChannels; ++c) at[c][lane] = positions[lane * kBodyChannels + c];
  Shape shape;
  find_shape(body, at, shape);
  for (int lane = 0; lane < count; ++lane) {
    Outline& out = outlines[lane];
    for (int k = 0; k < kSections; ++k) {
      out.areas[k] = shape.areas[k][lane];
      out.lengths[k] = shape.lengths[k][lane];
      out.inner[k][0] = shape.inner[k].x[lane];
      out.inner[k][1] = shape.inner[k].y[lane];
      out.outer[k][0] = shape.outer[k].x[lane];
      out.outer[k][1] = shape.outer[k].y[lane];
    }
  }
}

// The flow out of the lips and nostrils after a unit impulse of flow at a shut glottis.
inline void ring(const Anatomy& body, const float* position, const float* areas,
                 const float* lengths, int steps, float* response) {
  Floats at[kBodyChannels];
  for (int c = 0; c < kBodyChannels; ++c) at[c] = splat(position[c]);
  Shape shape;
  for (int k = 0; k < kSections; ++k) {
    shape.areas[k] = splat(areas[k]);
    shape.lengths[k] = splat(lengths[k]);
  }
  Tract tract;
  tract.build_nose(body);
  tract.reshape(body, at, shape.areas, shape.lengths, Floats{});
  for (int step = 0; step < steps; ++step) {
    const Floats shut = tract.begin_step(Floats{}, Floats{});
    const Tract::Outflow out = tract.end_step(step ? shut : shut + tract.impedance);
    response[step] = out.lips[0] + out.nostrils[0];
  }
}
