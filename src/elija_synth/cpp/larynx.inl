// The lungs and the vocal folds. The glottis opens in the shape of an LF pulse (Fant,
// Liljencrants and Lin, 1985), and the flow through it follows from the pressure across it.

struct Larynx {
  Floats phase{}, folds{}, air_spent{};
  Floats lungs{}, swing{}, leak{};                 // these three glide through each frame
  Floats lungs_step, swing_step, leak_step;
  Floats phase_step, per_open_phase, closing, aspiration;
  Floats inertance, last_flow{};                   // the inertance is per step
  float wander = 0;

  void adjust(const Anatomy& body, const Floats* at, int frame, Floats above, float noise) {
    const float size = body.scale * body.scale;
    Floats pressure = kLungPressure * at[kBreath];
    // Pitch declines by 0.75 of its parameter a second (Howard and Messum, 2011), for a second.
    const float declination = 0.75f * std::min(frame * kFrameSeconds, 1.f);
    wander += 0.1f * (noise - wander);
    Floats octaves = 0.5f * (at[kPitch] - declination) + 0.04f * wander;
    if (body.breathing) {
      const Floats spent = air_spent * (1 / (kStepRateHz * 900 * size * body.scale));
      const Floats support = (1.15f - 0.45f * spent) * ramp(spent, 1, 0.8f);
      pressure *= at_least(support, 0);
      octaves += 0.2f * (support - 1);
    }
    phase_step = exp_2(octaves) * (body.f0_hz / kStepRateHz);

    // The folds vibrate only while they are together and the pressure across them suffices.
    const Floats spread = at[kSpread], across = (pressure - above) * (1 / kLungPressure);
    const Floats vibration = ramp(spread, 0.75f, 0.15f) * ramp(across, 0.05f, 0.45f);
    const Floats softness = max(spread, 1 - at[kBreath]);
    lungs_step = (pressure - lungs) * (1.f / kStepsPerFrame);
    swing_step = (0.14f * size * at[kLoudness] * vibration - swing) * (1.f / kStepsPerFrame);
    leak_step = (size * (0.002f + 0.26f * spread) - leak) * (1.f / kStepsPerFrame);
    per_open_phase = 1 / (0.55f + 0.35f * softness);
    closing = 1 / (2.f + 20 * softness);  // the LF return phase, as a one-pole filter
    aspiration = 0.015f + body.aspiration * spread;
    inertance = (kDensity * kStepRateHz * body.glottis_depth / (0.26f * body.scale)) * spread;
  }

  // The flow u that solves  lungs - shut - impedance u - L du/dt = k u |u| / area^2.
  Floats flow(const Anatomy& body, Floats shut, Floats impedance) {
    phase += phase_step;
    phase = phase < 1 ? phase : phase - 1;
    const Floats t = min(phase * per_open_phase, splat(1));
    Floats pulse{};
    for (float coefficient : body.pulse) pulse = pulse * t + coefficient;
    folds += closing * (at_least(pulse, 0) - folds);
    lungs += lungs_step;
    swing += swing_step;
    leak += leak_step;
    const Floats area = leak + swing * folds, load = (impedance + inertance) * area;
    const Floats drive = lungs - shut + inertance * last_flow;
    const Floats flow =
        2 * drive * area / (load + root(load * load + (2 * 1.42f * kDensity) * magnitude(drive)));
    air_spent += flow;
    return last_flow = flow;
  }
};
