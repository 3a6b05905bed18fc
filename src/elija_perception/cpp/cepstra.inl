// Band powers to features, with one sound a lane. It runs on every template for every sound heard.

// log2 of a positive number, within 1e-5: its exponent, and a series for its mantissa m in [1, 2).
inline Floats log2(Floats x) {
  const Mask bits = (Mask)x;
  const Floats exponent = __builtin_convertvector((bits >> 23) - 127, Floats);
  const Floats m = (Floats)((bits & 0x007fffff) | 0x3f800000);
  const Floats s = (m - 1.41421356f) / (m + 1.41421356f);
  return exponent + 0.5f + s * (2.88539008f + s * s * (0.96179669f + s * s * 0.57707802f));
}

inline void write_cepstra(const Bank& powers, const Cepstra& recipe, const Room& room,
                          Bank& features) {
  const int bands = powers.width, count = recipe.transform.count;
  Vectors levels(bands), cepstra(features.groups.back().rows * count), feature(2 * count);
  for (std::size_t g = 0; g < powers.groups.size(); ++g) {
    const Bank::Group &from = powers.groups[g], &to = features.groups[g];
    Floats length{}, total_weight = splat(1e-20f);
    for (std::size_t lane = 0; lane < to.members.size(); ++lane)
      length[lane] = features.lengths[to.members[lane]];

    Vectors echoes(bands), mean(count);
    for (int t = 0; t < to.rows; ++t) {
      Floats loudness{};
      for (int b = 0; b < bands; ++b) {
        const Floats dry = t < from.rows ? load(powers.row(from.first_row + t) + b * kLanes) : Floats{};
        echoes.set(b, room.decay * echoes.get(b) + (1 - room.decay) * dry);
        const Floats power = (1 - room.echo) * dry + room.echo * echoes.get(b);
        loudness += power;
        levels.set(b, log2(power + room.floor[b]));
      }
      const Mask inside = splat(t) < length;
      const Floats weight = inside ? root(root(loudness)) : Floats{};
      total_weight += weight;
      for (int c = 0; c < count; ++c) {
        Floats value{};
        for (int b = 0; b < bands; ++b) value += recipe.transform.values[c * bands + b] * levels.get(b);
        // A sound that has ended holds its last frame, whatever the length of its neighbours.
        cepstra.set(t * count + c, inside ? value : cepstra.get(std::max(t - 1, 0) * count + c));
        mean.set(c, mean.get(c) + weight * value);
      }
    }

    const Floats share = recipe.mean_share / total_weight;
    for (int t = 0; t < to.rows; ++t) {
      Floats squares = splat(recipe.softness * recipe.softness);
      for (int c = 0; c < count; ++c) {
        Floats slope{};
        for (int k = 1; k <= recipe.slope_reach; ++k)
          slope += cepstra.get(std::min(t + k, to.rows - 1) * count + c) -
                   cepstra.get(std::max(t - k, 0) * count + c);
        slope *= recipe.slope_weight / recipe.slope_reach;
        const Floats shape = c ? cepstra.get(t * count + c) - share * mean.get(c) : Floats{};
        feature.set(c, shape);
        feature.set(count + c, slope);
        squares += shape * shape + slope * slope;
      }
      const Floats scale = 1 / root(squares);
      float* row = features.row(to.first_row + t);
      for (int c = 0; c < 2 * count; ++c) store(row + c * kLanes, scale * feature.get(c));
    }
  }
}
