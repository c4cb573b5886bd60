// A map is built in two steps, so that a key's last value wins and no value needs a lock: each key finds the index of
// its value, and then a map with the same slots fetches them. Defined by the caller: KEY and VALUE.

kernel void find_last(in KEY key, atomic int last[KEY]) {
  last[key].fetch_max(space.index);
}

kernel void fetch_values(in int last, in VALUE values[], in VALUE initial[], out VALUE value) {
  value = last < 0 ? initial[0] : values[last];
}
