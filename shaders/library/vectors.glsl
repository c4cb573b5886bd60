// Each extends a function of scalars to the vectors VECTOR2 to VECTOR4, whose results are RESULT2 to RESULT4.

#define FOR_VECTORS(RESULT, f, VECTOR) \
  RESULT##2 f(VECTOR##2 v) { return RESULT##2(f(v.x), f(v.y)); } \
  RESULT##3 f(VECTOR##3 v) { return RESULT##3(f(v.xy), f(v.z)); } \
  RESULT##4 f(VECTOR##4 v) { return RESULT##4(f(v.xy), f(v.zw)); }

#define FOR_TWO_VECTORS(RESULT, f, VECTOR) \
  RESULT##2 f(VECTOR##2 u, VECTOR##2 v) { return RESULT##2(f(u.x, v.x), f(u.y, v.y)); } \
  RESULT##3 f(VECTOR##3 u, VECTOR##3 v) { return RESULT##3(f(u.xy, v.xy), f(u.z, v.z)); } \
  RESULT##4 f(VECTOR##4 u, VECTOR##4 v) { return RESULT##4(f(u.xy, v.xy), f(u.zw, v.zw)); }
