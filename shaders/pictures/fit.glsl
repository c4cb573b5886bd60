// Scales a picture, over black, into a box of a window's frame. A larger box repeats its pixels, and a smaller one
// averages them as shrink.glsl does.

// Along each axis. Past this, the samples skip pixels.
const int MOST_SAMPLES = 16;

kernel void fit(in uint pixels[], uniform ivec2 size, uniform ivec2 corner, uniform ivec2 box,
                uniform bool is_blue_first, out uint shown) {
  ivec2 place = space.xy - corner;
  vec3 light = vec3(0.0);
  if (all(greaterThanEqual(place, ivec2(0))) && all(lessThan(place, box))) {
    vec2 ratio = vec2(size) / vec2(box), middle = (vec2(place) + 0.5) * ratio, spare = max(ratio - 1.0, 0.0) / 2.0;
    ivec2 first = min(ivec2(middle - spare), size - 1), last = min(ivec2(middle + spare), size - 1);
    ivec2 stride = (last - first) / MOST_SAMPLES + 1, samples = (last - first) / stride + 1;
    for (int j = 0; j < samples.y; j++) {
      for (int i = 0; i < samples.x; i++) {
        ivec2 from = first + ivec2(i, j) * stride;
        vec4 color = unpackUnorm4x8(pixels[from.x + size.x * from.y]);
        light += color.rgb * color.rgb * color.a;
      }
    }
    light = sqrt(light / float(samples.x * samples.y));
  }
  shown = packUnorm4x8(vec4(is_blue_first ? light.bgr : light, 1.0));
}
