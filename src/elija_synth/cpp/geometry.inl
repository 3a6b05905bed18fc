// Articulator positions to midsagittal contours, areas and touch (Maeda, 1990).
//
// The extended tract adds to Maeda's: the tongue's sides and the lips' corners brace, so that a
// vowel never closes, and the lips, tip and back close whatever gap the vowel leaves them.

constexpr float kSizeCorrection = 1.1f;
constexpr float kClosedArea = 1e-4f;
constexpr int kTeethSection = 26;
constexpr float kPress = 1.15f;  // a closer aims past the wall, so it arrives and leaves at speed

struct Point {
  Floats x, y;
};

struct Shape {
  Point inner[kSections], outer[kSections];
  Floats areas[kSections], lengths[kSections];
};

// 1 within `flat` points of the centre, falling to 0 over `behind` and `ahead` points more.
inline Floats hump(Floats offset, float flat, float behind, float ahead) {
  const Floats t =
      clamp(1 - max((-offset - flat) * (1 / behind), (offset - flat) * (1 / ahead)), 0, 1);
  return t * (0.5f + t * (1.5f - t));
}

// What a vowel and the gestures on top of it leave between tongue point r and the wall.
inline Floats gestured_gap(Floats gap, int r, const Floats* at) {
  const float braced = r < 12 ? 0.2f : 0.22f;
  gap = at_least(gap, braced);
  const Floats point = splat(r);
  if (r >= 15) {
    const Floats bunch = at[kCurl] * hump(point - 19.5f, 0.5f, 4, 2);
    const Floats hollow = at[kCurl] * hump(point - 23, 1, 2, 2);
    gap += bunch * (0.27f - gap) + hollow * at_least(1.5f - gap, 0);
    const Floats tip = 23.2f - 2 * at_least(at[kTipRetraction], 0);
    gap *= at_least(1 - kPress * at[kTip] * hump(point - tip, 0.8f, 4, 1.2f), 0);
  }
  if (r >= 8) {
    const Floats back = clamp(16.3f - 3.f * at[kDorsumPosition], 15, 17.5f);
    gap *= at_least(1 - kPress * at[kBack] * hump(point - back, 1, 5, 4), 0);
  }
  return gap;
}

// The groove or side channel that stays open at section k however hard a closer presses.
inline Floats channel_area(int k, const Floats* at) {
  if (k == kTeethSection) return max(at[kLipGap], at[kTipGap]);
  return k > kTeethSection ? at[kLipGap] : k >= 21 ? at[kTipGap] : at[kBackGap];
}

inline Floats triangle(Point a, Point b, Point c) {
  return 0.5f * magnitude((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
}

inline Point halfway(Point a, Point b) { return {0.5f * (a.x + b.x), 0.5f * (a.y + b.y)}; }

// Contours are at adult size; areas and lengths are at the speaker's.
inline void find_shape(const Anatomy& body, const Floats* at, Shape& shape) {
  Point *inner = shape.inner, *outer = shape.outer;
  Floats larynx[4], lips[3];
  for (int i = 0; i < 4; ++i) {
    const auto& row = body.larynx[i];
    larynx[i] = row[0] + row[1] * at[kJaw] + row[2] * at[kLarynxHeight];
  }
  for (int i = 0; i < 3; ++i) {
    const auto& row = body.lips[i];
    lips[i] = at_least(
        row[0] + row[1] * at[kJaw] + row[2] * at[kLipHeight] + row[3] * at[kLipProtrusion], 0);
  }
  Floats protrusion = lips[0], height = lips[1], width = lips[2];
  if (body.extended) {
    protrusion = at_least(protrusion, 0.3f);
    height = at_least(height, 0.3f) * at_least(1 - kPress * at[kLips], 0);
    width = at_least(width, 1);
  }

  for (int r = 0; r < kTonguePoints; ++r) {
    const auto &row = body.tongue[r];
    const auto &line = body.grid[r];
    const float wall = body.wall[r];
    Floats gap = at_least(wall - row[0] - row[1] * at[kJaw] - row[2] * at[kDorsumPosition] -
                              row[3] * at[kDorsumShape] - row[4] * at[kApex], 0);
    if (body.extended) gap = gestured_gap(gap, r, at);
    outer[r + 2] = {splat(line[0] + wall * line[2]), splat(line[1] + wall * line[3])};
    inner[r + 2] = {outer[r + 2].x - gap * line[2], outer[r + 2].y - gap * line[3]};
  }
  inner[0] = {larynx[0], larynx[1]};
  outer[0] = {larynx[2], larynx[3]};
  inner[1] = halfway(inner[0], inner[2]);
  outer[1] = halfway(outer[0], outer[2]);
  outer[27] = {splat(body.upper_lip[0]), splat(body.upper_lip[1])};
  inner[27] = {outer[27].x, outer[27].y - height};
  outer[28] = {outer[27].x - protrusion, outer[27].y};
  inner[28] = {outer[28].x, inner[27].y};

  for (int k = 0; k < kSections; ++k) {
    Floats area, length;
    if (k < kSections - 2) {
      const Floats side = triangle(inner[k], inner[k + 1], outer[k + 1]) +
                          triangle(inner[k], outer[k], outer[k + 1]);
      const Point from = halfway(inner[k], outer[k]), to = halfway(inner[k + 1], outer[k + 1]);
      const Floats dx = to.x - from.x, dy = to.y - from.y;
      const Floats distance = at_least(root(dx * dx + dy * dy), 1e-4f);
      const Floats across = at_least(kSizeCorrection * side / distance, 1e-6f);
      area = body.area_law[k][0] * exp_2(body.area_law[k][1] * log_2(across));
      length = kSizeCorrection * distance;
    } else {
      area = (0.78539816f * kSizeCorrection * kSizeCorrection) * height * width;
      length = protrusion > 0 ? 0.5f * kSizeCorrection * protrusion : splat(0.01f);
    }
    if (k == kTeethSection)  // a tip that is thrust forward fills the gap between the teeth
      area *= at_least(1 - kPress * at[kTip] * at_least(-at[kTipRetraction], 0), 0);
    const float scale = body.section_scale[k];
    shape.areas[k] = at_least(max(area, channel_area(k, at)), kClosedArea) * (scale * scale);
    shape.lengths[k] = length * scale;
  }
}

// Touch at each place: 1 at contact, and 0 once the gap is as wide as a close vowel's.
inline void feel(const Anatomy& body, const Floats* at, const Shape& shape, Floats* touch) {
  constexpr int kFirstSection[kPlaces + 1] = {0, 14, 20, 22, 24, 27, kSections};
  constexpr float kFeltArea = 0.25f;
  for (int place = 0; place < kPlaces; ++place) {
    Floats narrowest = splat(kFeltArea);
    for (int k = kFirstSection[place]; k < kFirstSection[place + 1]; ++k)
      narrowest = min(narrowest, shape.areas[k] / (body.section_scale[k] * body.section_scale[k]));
    touch[place] = min((kFeltArea - narrowest) / (kFeltArea - 2 * kClosedArea), splat(1));
  }
  // The tip rests on the ridge while air passes its sides.
  touch[4] = max(touch[4], 0.8f * at[kLateral] * ramp(at[kTip], 0.7f, 0.9f));
}
