// A histogram of a picture's brightness, in stops, as a renderer makes to set its exposure.
// This is ordinary Vulkan GLSL: glslc compiles it too.
#version 450

layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const int BINS = 256;

layout(binding = 0, rgba32f) uniform readonly image2D scene;
layout(binding = 1) buffer Histogram { uint bins[]; };
layout(push_constant) uniform Range { float darkest, brightest; } stops;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(scene)))) return;

  float luminance = dot(imageLoad(scene, pixel).rgb, vec3(0.2126, 0.7152, 0.0722));
  float stop = luminance > 0.0 ? log2(luminance) : stops.darkest;
  float place = (stop - stops.darkest) / (stops.brightest - stops.darkest);
  atomicAdd(bins[int(clamp(place * BINS, 0.0, BINS - 1.0))], 1u);
}
