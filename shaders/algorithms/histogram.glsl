// Defined by the caller: ELEMENT, and the EDGE type that NumPy would compare it in.

// The same arithmetic as numpy.linspace, so that a value on an edge falls on the same side.
kernel void place_edges(out EDGE edge, uniform double low, uniform double high, uniform double width) {
  precise double position = double(space.index) * width + low;
  edge = EDGE(space.index == space.size.x - 1 ? high : position);
}

// The edges decide; the scale only gives a guess that is at most one bin off.
kernel void histogram(in ELEMENT element, in EDGE edges[], uniform double scale, atomic uint bins[]) {
  EDGE x = EDGE(element);
  int last = bins.length() - 1;
  if (isnan(x) || x < edges[0] || x > edges[last + 1]) return;
  int bin = int(min((double(x) - double(edges[0])) * scale, double(last)));
  if (x < edges[bin]) bin--;
  else if (bin < last && x >= edges[bin + 1]) bin++;
  bins[bin].inc();
}
