// Whether an index stays inside its array throughout a loop. Its room is how far it can go down and up, or -1.

// How far a counter gets from its start, in whole steps, if it may go `distance`.
uint span_of(int64_t distance, int stride) {
  uint each = uint(max(stride, 1));
  return distance > 0 ? uint(distance) / each * each : 0u;
}

ivec2 room_at(int first, int count) {
  return uint(first) < uint(count) ? ivec2(first, count - 1 - first) : ivec2(-1);
}

ivec2 room_after(ivec2 room, int stride, uint span) {
  uint64_t whole = uint64_t(stride < 0 ? 0u - uint(stride) : uint(stride)) * span;
  int reach = whole < 0x7ffffffful ? int(whole) : 0x7fffffff;
  return max(room - (stride < 0 ? ivec2(reach, 0) : ivec2(0, reach)), -1);
}

bool has_room(ivec2 room) {
  return (room.x | room.y) >= 0;
}
