// Adds each pixel, over black, to the cell of a smaller picture that it falls in. The fourth sum counts pixels.
// Squares are added, as light adds, so that a few bright pixels still show.
kernel void shrink(in uint pixel, uniform ivec2 size, atomic vec4 sums[]) {
  vec4 color = unpackUnorm4x8(pixel);
  int x = int(int64_t(space.x) * size.x / space.size.x), y = int(int64_t(space.y) * size.y / space.size.y);
  sums[x + size.x * y].fetch_add(vec4(color.rgb * color.rgb * color.a, 1.0));
}
