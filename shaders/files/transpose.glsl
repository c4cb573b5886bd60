// Puts a chunk of an array in Fortran order into its places in C order. `axes` holds the extent and the C stride
// of each axis, and `first` is the chunk's place in the file. No two cells write one element.
kernel void scatter(in T item, uniform int first, in ivec2 axes[], out T items[]) {
  int rest = first + space.index, place = 0;
  for (int axis = 0; axis < axes.length(); axis++) {
    place += rest % axes[axis].x * axes[axis].y;
    rest /= axes[axis].x;
  }
  items[place] = item;
}
