// Dynamic time warping with one template a lane, so that the serial recursion still fills vectors.

constexpr int kBlock = 8;  // Query frames whose distances share each load of a template's values.
constexpr float kNever = std::numeric_limits<float>::infinity();

// The distances of kBlock query frames from a group's rows, as [frame][row].
inline void distances(const Bank& bank, const Bank::Group& group, Rows query, int first_frame,
                      bool squared, float* out) {
  const std::size_t rows = group.rows;
  const float* frame[kBlock];
  float norm[kBlock] = {};
  for (int i = 0; i < kBlock; ++i)
    frame[i] = query.values + std::size_t(std::min(first_frame + i, query.count - 1)) * query.width;
  for (int k = 0; k < query.width; ++k)
    for (int i = 0; i < kBlock; ++i) norm[i] += frame[i][k] * frame[i][k];
  for (std::size_t j = 0; j < rows; ++j) {
    const float* row = bank.row(group.first_row + j);
    Floats dot[kBlock] = {}, row_norm{};
    for (int k = 0; k < query.width; ++k) {
      const Floats value = load(row + k * kLanes);
      row_norm += value * value;
      for (int i = 0; i < kBlock; ++i) dot[i] += value * frame[i][k];
    }
    for (int i = 0; i < kBlock; ++i) {
      const Floats square = max(row_norm + norm[i] - 2 * dot[i], Floats{});
      store(out + (i * rows + j) * kLanes, squared ? square : root(square));
    }
  }
}

inline void align(const Bank& bank, Rows query, const float* gaps, const Steps& steps,
                  float* costs) {
  const float diagonal = steps.diagonal, penalty = steps.penalty;
  Vectors local(kBlock * std::size_t(bank.groups.back().rows));
  for (const Bank::Group& group : bank.groups) {
    Vectors paths(group.rows, kNever);
    for (int member : group.members) costs[member] = kNever;
    float before = 0;
    for (int i = 0; i < query.count; ++i) {
      if (i % kBlock == 0) distances(bank, group, query, i, steps.squared, local.at(0));
      const float* distance = local.at(i % kBlock * std::size_t(group.rows));
      float* path = paths.at(0);
      Floats corner = splat(before), left = splat(kNever);
      for (int j = 0, rows = group.rows; j < rows; ++j) {
        const Floats d = load(distance + j * kLanes), above = load(path + j * kLanes);
        left = min(min(corner + diagonal * d, above + (d + penalty)), left + (d + penalty));
        store(path + j * kLanes, left);
        corner = above;
      }
      before += gaps[i];
      for (std::size_t lane = 0; lane < group.members.size(); ++lane) {
        const int member = group.members[lane];
        costs[member] = std::min(costs[member] + gaps[i], paths.at(bank.lengths[member] - 1)[lane]);
      }
    }
  }
}

// Puts an ending in its place among the `keep` best, which are in order.
inline void offer(Ending ending, Ending* best, int keep) {
  if (!(ending.cost < best[keep - 1].cost)) return;
  int place = keep - 1;
  for (; place > 0 && ending.cost < best[place - 1].cost; --place) best[place] = best[place - 1];
  best[place] = ending;
}

inline void connect(const Bank& bank, Rows query, const float* gaps, const Steps& steps,
                    float entry, int keep, Ending* endings, float* reached) {
  const float diagonal = steps.diagonal, penalty = steps.penalty;
  Vectors local(kBlock * bank.rows), paths(bank.rows, kNever), starts(bank.rows);
  reached[0] = 0;
  for (int i = 0; i < query.count; ++i) {
    Ending* best = endings + std::size_t(i) * keep;
    std::fill_n(best, keep, Ending{kNever, 0, 0});
    for (const Bank::Group& group : bank.groups) {
      float* block = local.at(kBlock * group.first_row);
      if (i % kBlock == 0) distances(bank, group, query, i, steps.squared, block);
      const float* distance = block + std::size_t(i % kBlock) * group.rows * kLanes;
      float *path = paths.at(group.first_row), *start = starts.at(group.first_row);
      Floats corner = splat(reached[i] + entry), left = splat(kNever);
      Floats corner_start = splat(i), left_start{};
      for (int j = 0, rows = group.rows; j < rows; ++j) {
        const Floats d = load(distance + j * kLanes);
        const Floats above = load(path + j * kLanes), above_start = load(start + j * kLanes);
        const Floats both = corner + d, stay = above + (d + penalty);
        const Floats hurry = left + ((diagonal - 1) * d + penalty), advance = min(both, stay);
        left_start = hurry < advance ? left_start : both < stay ? corner_start : above_start;
        left = min(hurry, advance);
        store(path + j * kLanes, left);
        store(start + j * kLanes, left_start);
        corner = above, corner_start = above_start;
      }
      for (std::size_t lane = 0; lane < group.members.size(); ++lane) {
        const int member = group.members[lane], last = (bank.lengths[member] - 1) * kLanes + lane;
        offer({path[last], member, int(start[last])}, best, keep);
      }
    }
    reached[i + 1] = std::min(reached[i] + gaps[i], best[0].cost);
  }
}
