#include "viterbi.hpp"

#include <algorithm>
#include <limits>

namespace elija {

namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// A junction is a frame, and what ended just before it: a position, the start or a pause.
struct Token {
  double cost = kNever;
  int junction = 0;  // Where this path entered its HMM or its pause.
  int hmm = -1;
};

}  // namespace

Path viterbi(const UnitLoop& loop, const float* emissions, int frames) {
  const int start = loop.positions, pause = start + 1, width = pause + 1;
  std::vector<Token> states(size_t(loop.hmms) * loop.states), ended(size_t(frames + 1) * width);
  std::vector<Token> entries(loop.positions);
  for (int frame = 0; frame < frames; ++frame) {
    Token *before = &ended[size_t(frame) * width], *after = before + width;
    before[start].cost = 0;
    after[pause] = before[pause];
    for (int to = 0; to < loop.positions; ++to) {
      entries[to] = {};
      for (int from = 0; from < width; ++from) {
        const double cost = before[from].cost + loop.transitions[from * loop.positions + to];
        if (cost < entries[to].cost) entries[to] = {cost, frame * width + from};
      }
      const double closed = before[to].cost + loop.endings[to];
      if (closed < after[pause].cost) after[pause] = {closed, frame * width + to};
    }
    for (int hmm = 0; hmm < loop.hmms; ++hmm, emissions += loop.states) {
      Token* own = &states[size_t(hmm) * loop.states];
      const int position = loop.position[hmm];
      const Token entry{entries[position].cost + loop.entering[hmm], entries[position].junction, hmm};
      for (int state = loop.states - 1; state >= 0; --state) {
        const Token& onward = state ? own[state - 1] : entry;
        if (onward.cost < own[state].cost) own[state] = onward;
        own[state].cost += emissions[state];
      }
      if (own[loop.states - 1].cost < after[position].cost) after[position] = own[loop.states - 1];
    }
  }
  int junction = frames * width + pause;
  Path path{{}, ended[junction].cost};
  while (path.cost < kNever && junction % width != start) {
    const Token& token = ended[junction];
    if (token.hmm >= 0) path.spans.emplace_back(token.hmm, token.junction / width, junction / width);
    junction = token.junction;
  }
  std::reverse(path.spans.begin(), path.spans.end());
  return path;
}

}  // namespace elija
