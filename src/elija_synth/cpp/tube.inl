// Sound in a tube: a ladder of inertances and compliances, stepped by the implicit midpoint
// (trapezoidal) rule, which is stable for any areas and lengths.
//
//   branch i:  L du/dt + R u = p[i] - p[i+1] + noise
//   node i:    C dp/dt + G p = u[i-1] - u[i] - flow into side branches
//
// Elimination runs from the open end inwards, so the factors serve a whole frame and the
// glottis, which changes at every step, meets the tube as one impedance.

constexpr float kDensity = 1.14e-3f;
constexpr float kSoundSpeed = 35000;
constexpr float kPerHalfStep = 2 * kStepRateHz;

// A mass, resistance and spring in series, driven by a node: a patch of wall, or a side cavity.
struct Resonator {
  Floats conductance, memory, spring;
  Floats flow{}, recoil{};

  // Mass, resistance and stiffness are for unit `size`.
  void tune(Floats size, float mass, float resistance, Floats stiffness) {
    const Floats unit = 1 / (mass * kPerHalfStep + resistance + stiffness * (1 / kPerHalfStep));
    conductance = size * unit;
    memory = mass * kPerHalfStep * unit;
    spring = stiffness * (1 / kStepRateHz) / size;
  }

  // The flow that it would draw in this step at zero pressure.
  Floats draw() const { return memory * flow - conductance * recoil; }

  void advance(Floats pressure) {
    const Floats middle = conductance * pressure + draw();
    flow = 2 * middle - flow;
    recoil += spring * middle;
  }
};

// What a tube meets along its length. Tubes call these with constant i, so they cost no branch.
struct NoSides {
  Floats pushed(int, Floats flow) const { return flow; }   // adds the flow that noise drives
  Floats drained(int, Floats flow) const { return flow; }  // takes off that into side branches
  void press(int, Floats) {}                               // tells them the node's pressure
};

// Branch i leaves node i. The last one leads to the radiation load, a parallel R and L.
template <int N>
struct Tube {
  Floats resistance[N], shunt[N];           // set before factor(): R, and G with side branches
  Floats conductance[N], memory[N];         // u = conductance * (p[i] - p[i+1]) + memory * old u
  Floats compliance[N], pass[N], give[N];  // p[i+1] = pass * p[i] + give * carried
  Floats admittance, radiation;
  Floats flow[N]{}, pressure[N]{}, radiated{};
  Floats carried[N];

  // Boundary-layer losses are taken at one frequency, near F2; `damping` multiplies the heat loss.
  void set_losses(const Floats* areas, const Floats* lengths, float damping) {
    Floats ahead{};
    for (int i = N - 1; i >= 0; --i) {
      const Floats radius = root(areas[i]), inverse = 1 / areas[i];
      const Floats half = 0.5f * lengths[i] * inverse * inverse * (0.0915f * radius + 0.0047f);
      resistance[i] = half + ahead;
      shunt[i] = damping * 2.2e-5f * radius * lengths[i];
      ahead = half;
    }
  }

  void factor(const Floats* areas, const Floats* lengths) {
    radiation = root(areas[N - 1]) * (1 / (0.4789f * kDensity * kPerHalfStep));
    admittance = radiation + areas[N - 1] * (1 / (1.441f * kDensity * kSoundSpeed));
    Floats ahead{};
    for (int i = N - 1; i >= 0; --i) {
      const Floats half = (0.5f * kDensity * kPerHalfStep) * lengths[i] / areas[i];
      conductance[i] = 1 / (half + ahead + resistance[i]);
      memory[i] = conductance[i] * (half + ahead);
      compliance[i] =
          areas[i] * lengths[i] * (kPerHalfStep / (kDensity * kSoundSpeed * kSoundSpeed));
      give[i] = 1 / (conductance[i] + admittance);
      pass[i] = conductance[i] * give[i];
      admittance = compliance[i] + shunt[i] + admittance * pass[i];
      ahead = half;
    }
  }

  // Returns s such that the flow into node 0 in this step is admittance * p[0] - s.
  template <class Sides>
  Floats gather(Sides&& sides) {
    Floats sum = -radiated, own{}, factor = splat(1);
#pragma GCC unroll 32
    for (int i = N - 1; i >= 0; --i) {
      const Floats free = sides.pushed(i, memory[i] * flow[i]);
      sum = carried[i] = factor * sum + (own + free);
      own = sides.drained(i, compliance[i] * pressure[i] - free);
      factor = pass[i];
    }
    return factor * sum + own;
  }

  // Finishes the step from the pressure at node 0, and returns the flow out of the open end.
  template <class Sides>
  Floats scatter(Floats here, Sides&& sides) {
    asm("" ::: "memory");  // or the compiler spills all that gather() read, to read it again
    Floats through{};
#pragma GCC unroll 32
    for (int i = 0; i < N; ++i) {
      const Floats next = pass[i] * here + give[i] * carried[i];
      through = conductance[i] * (here - next) + sides.pushed(i, memory[i] * flow[i]);
      flow[i] = 2 * through - flow[i];
      pressure[i] = 2 * here - pressure[i];
      sides.press(i, here);
      here = next;
    }
    radiated += 2 * radiation * here;
    return through;
  }
};
