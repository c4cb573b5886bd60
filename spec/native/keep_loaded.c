// Preloaded by scripts/test-sanitized. What a library's globals point to would seem leaked once it is
// unloaded, and a real leak could not be traced to it.
int dlclose(void *library) {
  (void)library;
  return 0;
}
