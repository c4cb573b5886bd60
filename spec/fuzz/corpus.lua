-- Valid sources for the fuzzer to damage. Together they use every part of the kernel language.
return {
  [=[
kernel void count(in float speed, uniform float edge, atomic uint total, atomic float sum) {
  if (speed > edge) total.fetch_add(1);
  sum.fetch_max(speed * 2.0);
}]=],
  [=[
#define BINS 16
#define SLOT(x) (int(x) & (BINS - 1))
#if defined(BINS) && BINS > 4
const int SHIFT = 1;
#else
const int SHIFT = 0;
#endif
kernel void histogram(in uint x, atomic uint bins[], append uint odd) {
  bins[SLOT(x) >> SHIFT].inc();
  if (x % 2 == 1) odd.push(x);
  atomicAdd(bins[0], 2u);
}]=],
  [=[
struct Part { vec3 at; uint8_t kind; };
struct Body { Part parts[2]; mat2 turn; double mass; };
const float WEIGHTS[3] = { 0.25, 0.5, 0.25 };
vec3 moved(Part p, float by) { return p.at + vec3(by); }
kernel void move(inout Body b, in Body others[], uniform int which, out vec4 shown) {
  b.parts[which].at = moved(others[space.x].parts[1], WEIGHTS[which]);
  b.turn[which][1] += float(others[0].mass);
  b.parts[0].at.zx = b.turn[0];
  shown = vec4(b.parts[which].at, others.length());
}]=],
  [=[
shared float part[64];
shared atomic uint hits[4];
kernel tile(64) void reduce(in float x, atomic float total, out uint seen) {
  part[space.cell_index] = space.in_bounds() ? x : 0.0;
  hits[space.x & 3].fetch_add(1);
  barrier();
  for (int step = 32; step > 0; step /= 2) {
    if (space.cell_index < step) part[space.cell_index] += part[space.cell_index + step];
    barrier();
  }
  seen = hits[1].load();
  if (space.cell_index == 0) total.fetch_add(part[0]);
}]=],
  [=[
struct Best { float score; int index; vec2 at; };
Best better(Best old, Best next) { return next.score > old.score ? next : old; }
int doubled(int old) { return old * 2; }
kernel void search(in float x, atomic Best best, atomic int n, atomic vec2 sums[]) {
  best.fetch_update(better, Best(x, space.index, vec2(0)));
  int before = n.fetch_update(doubled);
  n.compare_exchange(before, 3, Ordering.AcqRel);
  sums[before].fetch_add(vec2(x, 1.0));
}]=],
  [=[
void tally(atomic uint counts[uint], uint key) { counts[key].fetch_add(1); }
float first(in float xs[]) { return xs.length() > 0 ? xs[0] : -1.0; }
void keep(append float found, float x) { found.push(x); }
kernel void words(in uint word, atomic uint counts[uint], in float known[int64_t], in float xs[], append float found) {
  tally(counts, word);
  if (known.contains(7l)) keep(found, known[word] + first(xs));
}]=],
  [=[
int calls = 0;
void split(float x, out int whole, inout float rest) { calls++; whole = int(x); rest -= whole; }
kernel void scatter(in int where, out float targets[], inout ivec2 pairs[]) {
  float local[4] = float[](1.0, 2.0, 3.0, 4.0);
  split(local[where], pairs[space.x].x, targets[space.x]);
  switch (where) {
    case 0: targets[where]++; break;
    case 1 + 1: return;
    default: pairs[space.x][where] = calls;
  }
  local[1] = modf(local[0], targets[space.x]);
}]=],
  [=[
kernel void report(in ivec2 v, uniform vec3 tint[2], out int16_t small, atomic int64_t wide) {
  assert(v.x >= 0, "x is not negative");
  if (space.index == 0) printf("%d %v2d %.2f\n", space.size.x, v, tint[v.y].g);
  small = int16_t(v.x << 2);
  wide.fetch_min(int64_t(v.y) - 5l);
}]=],
  [=[
kernel void vote(in float x, out float sum, atomic uint flags, atomic double exact) {
  sum = subgroupAdd(space.in_bounds() ? x : 0.0);
  uvec4 ballot = subgroupBallot(x > 0.5);
  memoryBarrierBuffer();
  if (subgroupElect()) flags.fetch_or(ballot[gl_SubgroupID], Ordering.Release);
  exact.fetch_add(1.0lf);
}]=],
  [=[
#define JOIN(a, b) a ## b
uint mix_bits(uint x) { x ^= x >> 16; return x * 0x7feb352du; }
float mix_bits(float x) { return fract(x); }
kernel void walk(in uint starts[], out uint JOIN(last, _seen), atomic uint visits[], uniform bool stops) {
  uint at = starts[space.x], steps = 0;
  do { at = mix_bits(at) % 8u; if (at == 3) continue; visits[at].fetch_xor(1u); } while (++steps < 4);
  while (stops && visits[0].load() < 2) { if (steps-- == 0) break; }
  last_seen = (steps, at);
}
kernel void clear(out float x) { x = mix_bits(0.5); }]=],
  [=[
struct Pair { int16_t low; uint16_t high; };
const ivec2 STEPS[2] = ivec2[2](ivec2(1, 0), ivec2(0, 1));
shared Pair pairs[4][4];
shared atomic vec2 pull;
Pair pick(in Pair from[], int i) { return from[i]; }
kernel tile(4, 4) void blur(in Pair cells[], out Pair result, uniform mat3 turn) {
  ivec2 at = space.cell.xy + STEPS[space.x & 1];
  pairs[space.cell.x][space.cell.y] = pick(cells, space.index);
  pull.fetch_add((turn * vec3(at, 1))[space.y] * turn[1].xy);
  barrier();
  if (space.in_bounds()) result = pairs[at.x][at.y];
}]=],
  [=[
#define EIGHT(x) x, x + 1, x * 2, 3, 4, 5, 6, 7
struct Entry { int weight; ivec2 step; };
const int TABLE[40] = { EIGHT(1), EIGHT(2), EIGHT(3), EIGHT(4), EIGHT(5) };
const Entry ENTRIES[2] = { Entry(1, ivec2(2)), Entry(TABLE[3], ivec2(4, 5)) };
kernel void look(inout ivec3 v, atomic float low[]) {
  int seen[40] = {};
  seen[TABLE[v.x]] += ENTRIES[v.y].step[v.z];
  v.zyx.xy = ivec2(seen[v.y], TABLE.length());
  low[v.z].fetch_min(float(v.x) * 0.5);
}]=],
}
