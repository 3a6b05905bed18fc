// The mouth, the nose and their walls, and the turbulence that flow through them raises.

constexpr float kLungPressure = 8 * 980.39f;
constexpr int kPortSection = 14;
constexpr int kPocketSection = 22;  // where the pocket above the tongue joins a lateral channel
constexpr int kFirstNoisy = 10;
constexpr int kJetReach = 5;  // how many sections on a jet in the throat strikes the wall
constexpr int kWalls = 9;  // one patch for every three sections short of the lips

struct Tract {
  Tube<kSections> mouth;
  Tube<kNoseSections> nose;
  Resonator walls[kWalls], pocket;
  Floats port_conductance, port_memory, port_give, port_flow{}, port_free, port_carried, in_nose;
  Floats rustle[kSections]{}, hiss_at_teeth{}, hiss_at_lips{}, dull, sharp;
  Floats impedance;

  void build_nose(const Anatomy& body) {
    Floats areas[kNoseSections], lengths[kNoseSections];
    for (int i = 0; i < kNoseSections; ++i) {
      areas[i] = splat(body.nose_areas[i] * body.scale * body.scale);
      lengths[i] = splat(body.scale);
    }
    nose.set_losses(areas, lengths, body.extended ? 30 : 50);
    nose.factor(areas, lengths);
  }

  // Takes a new shape. `behind` is the mean pressure above the glottis, which drives the jets.
  void reshape(const Anatomy& body, const Floats* at, const Floats* areas, const Floats* lengths,
               Floats behind) {
    mouth.set_losses(areas, lengths, body.extended ? 3 : 1);
    Floats jets[kSections];
    const Floats flow = add_jet_losses(areas, behind, jets);

    // Lax walls give way to the flow, which keeps the folds going behind a closure.
    const Floats stiffness = 4e4f + 2.6e5f * ramp(at[kSpread], 0.1f, 0.6f);
    for (int w = 0; w < kWalls; ++w) {
      Floats surface{};
      for (int i = 3 * w; i < 3 * w + 3; ++i) surface += 3.5449f * lengths[i] * root(areas[i]);
      walls[w].tune(surface, 1.5f, 1600, stiffness);
      mouth.shunt[3 * w + 1] += walls[w].conductance;
    }
    const float size = body.scale * body.scale, depth = 1.8f * body.scale;
    pocket.tune(at_least(at[kLateral] * ramp(at[kTip], 0.6f, 0.9f), 1e-6f) * (0.4f * size),
                0.5f * kDensity * depth, 4,
                splat(1.234f * kDensity * kSoundSpeed * kSoundSpeed / depth));
    mouth.shunt[kPocketSection] += pocket.conductance;

    const Floats port = at_least(at[kVelum], 1e-6f) * size;
    const Floats inertance = (kDensity * kPerHalfStep * body.scale) / port;
    port_conductance = 1 / (inertance + 0.1f / port + 0.005f / (port * port));
    port_memory = port_conductance * inertance;
    port_give = 1 / (port_conductance + nose.admittance);
    mouth.shunt[kPortSection] += nose.admittance * port_conductance * port_give;

    mouth.factor(areas, lengths);
    impedance = 1 / mouth.admittance;
    place_noise(body, at, areas, jets, flow);
  }

  // A jet loses its kinetic pressure, jets[i] * flow^2, where the tube widens. Returns the
  // steady flow that `behind` drives through those losses and the viscous ones.
  Floats add_jet_losses(const Floats* areas, Floats behind, Floats* jets) {
    Floats ahead{}, kinetic{}, viscous{};
    for (int i = kSections - 1; i >= 0; --i) {
      const Floats here = (0.5f * kDensity) / (areas[i] * areas[i]);
      jets[i] = at_least(here - ahead, 0);
      kinetic += jets[i];
      viscous += mouth.resistance[i];
      ahead = here;
    }
    const Floats flow = 2 * behind / (viscous + root(viscous * viscous + 4 * kinetic * behind));
    for (int i = 0; i < kSections; ++i) mouth.resistance[i] += jets[i] * flow;
    return flow;
  }

  // A jet's noise is a pressure source downstream of it, growing as drop^1.5 area^0.5 (Stevens,
  // 1971). It rustles along a wall, and hisses where it strikes the teeth.
  void place_noise(const Anatomy& body, const Floats* at, const Floats* areas, const Floats* jets,
                   Floats flow) {
    Floats drop{}, front{}, lips{};
    for (int i = kFirstNoisy; i < kSections; ++i) {
      drop += jets[i] * flow * flow;
      rustle[i] = Floats{};
    }
    const Floats turbulence = root(at_least(drop * (1 / kLungPressure) - 0.04f, 0)) * flow * flow;
    for (int i = kFirstNoisy; i < kSections; ++i) {
      const Floats area = areas[i] * (1 / (body.scale * body.scale));
      const Floats source = turbulence * jets[i] * root(area) / (1 + 2 * area);
      if (i >= 27) {
        lips += source;
      } else if (i >= 22) {
        front += source;
      } else {
        rustle[std::min(i + kJetReach, kTeethSection)] += 0.8f * source;
        rustle[kSections - 1] += 0.5f * source;
      }
    }
    rustle[kTeethSection] += 0.2f * front;
    rustle[kSections - 1] += 1.1f * lips * ramp(at[kLipGap], 0.17f, 0);
    for (int i = kFirstNoisy; i < kSections; ++i) rustle[i] *= mouth.conductance[i];
    hiss_at_teeth = 0.8f * front * at[kSibilance] * mouth.conductance[kTeethSection];
    hiss_at_lips = 0.8f * lips * ramp(at[kLipGap], 0, 0.1f) * mouth.conductance[kSections - 1];
  }

  // Starts a step with these two noises. Returns the pressure above a shut glottis; a flow u
  // through the glottis adds impedance * u.
  Floats begin_step(Floats dull_noise, Floats sharp_noise) {
    dull = dull_noise;
    sharp = sharp_noise;
    port_free = port_memory * port_flow;
    port_carried = port_free + nose.gather(NoSides{});
    return mouth.gather(*this) * impedance;
  }

  struct Outflow {
    Floats lips, nostrils, throat;
  };

  Outflow end_step(Floats above_glottis) {
    const Floats lips = mouth.scatter(above_glottis, *this);
    return {lips, nose.scatter(in_nose, NoSides{}), walls[1].flow + walls[2].flow};
  }

  // The mouth's sides, as NoSides describes them.

  static constexpr bool has_wall(int i) { return i % 3 == 1 && i / 3 < kWalls; }

  Floats pushed(int i, Floats flow) const {
    if (i >= kFirstNoisy + kJetReach) flow += rustle[i] * dull;
    if (i == kTeethSection) flow += hiss_at_teeth * sharp;
    if (i == kSections - 1) flow += hiss_at_lips * sharp;
    return flow;
  }

  Floats drained(int i, Floats flow) const {
    if (has_wall(i)) flow -= walls[i / 3].draw();
    if (i == kPocketSection) flow -= pocket.draw();
    if (i == kPortSection) flow -= port_free - port_conductance * port_give * port_carried;
    return flow;
  }

  void press(int i, Floats pressure) {
    if (has_wall(i)) walls[i / 3].advance(pressure);
    if (i == kPocketSection) pocket.advance(pressure);
    if (i != kPortSection) return;
    in_nose = (port_conductance * pressure + port_carried) * port_give;
    port_flow = 2 * (port_conductance * (pressure - in_nose) + port_free) - port_flow;
  }
};
