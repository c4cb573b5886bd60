#include "runtime/histogram.h"

#include <float.h>
#include <math.h>

typedef struct {
  enum { EDGES_AS_FLOATS, EDGES_AS_DOUBLES, EDGES_FROM_LOW, EDGES_WHOLE } kind;
  uint32_t bins;
  Bound low, high;
  double margin; // NumPy widens a range of no width by a half on each side
  double width;  // of a bin
  bool is_vast;  // high - low overflows
} Layout;

// A bound as an element: `whole` for an integer type, and otherwise `real`.
typedef struct {
  double real;
  Wide whole;
} Element;

static Layout lay_out(const Type *element, uint32_t bins, Bound low, Bound high) {
  Layout layout = {.kind = EDGES_AS_DOUBLES, .bins = bins, .low = low, .high = high};
  double largest = fmax(fabs(low.real), fabs(high.real)), span = high.real - low.real;
  if (element->number != NUMBER_FLOAT && low.is_whole && high.is_whole && largest >= 0x1p53) {
    layout.kind = EDGES_WHOLE;
    span = (double)(high.whole - low.whole);
  }
  layout.margin = span == 0 ? 0.5 : 0;
  layout.width = isinf(span) ? high.real / bins - low.real / bins : (span + 2 * layout.margin) / bins;
  layout.is_vast = isinf(span);
  largest += layout.margin;
  if (layout.kind == EDGES_WHOLE)
    return layout;
  if (layout.width <= fmax(largest * DBL_EPSILON, DBL_MIN))
    layout.kind = EDGES_FROM_LOW;
  else if (element->number == NUMBER_FLOAT && element->size == sizeof(float) && largest < 3e38 &&
           layout.width > fmax(largest * FLT_EPSILON, 1e-37))
    layout.kind = EDGES_AS_FLOATS;
  return layout;
}

// The least double that is not below base + offset / scale, which lies close to `base`. A scale lets the
// offset be a fraction of the least subnormal.
static double sum_rounded_up(double base, double offset, double scale) {
  double sum = base + offset / scale;
  return (sum - base) * scale < offset ? nextafter(sum, INFINITY) : sum;
}

static double real_start(const Layout *layout, uint32_t bin) {
  double low = layout->low.real, margin = layout->margin;
  if (layout->kind == EDGES_FROM_LOW) {
    double span = layout->high.real - low + 2 * margin, scale = span < 1 ? 0x1p200 : 0x1p-32;
    return sum_rounded_up(low, span * scale * bin / layout->bins - margin * scale, scale);
  }
  if (layout->is_vast)
    return bin > 0 ? 2 * (bin * (layout->width / 2) + low / 2) : low;
  // The arithmetic of numpy.linspace, in two statements so that it is not fused.
  double along = bin * layout->width;
  return along + (low - margin);
}

static Wide whole_start(const Layout *layout, uint32_t bin) {
  Wide span = layout->high.whole - layout->low.whole;
  if (span == 0)
    return layout->low.whole + (2 * bin > layout->bins);
  return layout->low.whole + (span * bin + layout->bins - 1) / layout->bins;
}

// The nearest element on one side of `edge`: `side` is 1 for above, and -1 for below.
static inline Element beside(const Type *element, const Layout *layout, double edge, int side) {
  if (layout->kind == EDGES_AS_FLOATS)
    return (Element){.real = (float)edge};
  if (element->number != NUMBER_FLOAT && fabs(edge) >= 0x1p62)
    return (Element){.whole = (Wide)fmin(fmax(edge, -0x1p65), 0x1p65)};
  if (element->number != NUMBER_FLOAT) {
    int64_t truncated = (int64_t)edge;
    return (Element){.whole = truncated + (side * ((double)truncated - edge) < 0 ? side : 0)};
  }
  if (element->size == sizeof(double))
    return (Element){.real = edge};
  float nearest = (float)fmin(fmax(edge, -FLT_MAX), FLT_MAX);
  return (Element){.real =
                       side * (nearest - edge) < 0 ? nextafterf(nearest, (float)side * INFINITY) : nearest};
}

static Element last_element(const Type *element, const Layout *layout) {
  if (layout->kind == EDGES_WHOLE)
    return (Element){.whole = layout->high.whole};
  double high = layout->high.real;
  return beside(element, layout,
                layout->kind == EDGES_FROM_LOW ? -sum_rounded_up(-high, -layout->margin, 1)
                                               : high + layout->margin,
                -1);
}

static inline uint64_t order_of(const Type *element, Element value) {
  uint64_t sign = (uint64_t)1 << (8 * element->size - 1), magnitude = 0;
  if (element->number != NUMBER_FLOAT)
    return (uint64_t)value.whole + (element->number == NUMBER_SIGNED ? sign : 0);
  number_store(element, (Number){.real = fabs(value.real)}, &magnitude);
  return value.real < 0 ? sign - magnitude : sign + magnitude;
}

// A guess has a few roundings of its own, and the edges have theirs. It is made in floats, unless the
// elements are doubles, and must keep clear of both ends of that type.
static Histogram make_guess(const Type *element, const Layout *layout, Element first) {
  bool is_real = element->number == NUMBER_FLOAT;
  double low = layout->low.real, largest = fmax(fabs(low), fabs(layout->high.real)) + layout->margin;
  double extreme = is_real && element->size == sizeof(double) ? 0x1p900 : 0x1p90;
  double epsilon = layout->kind == EDGES_AS_FLOATS ? FLT_EPSILON
                   : layout->kind == EDGES_WHOLE   ? 0
                                                   : 4 * DBL_EPSILON;
  double doubt = 4.0 * FLT_EPSILON * layout->bins + largest * epsilon / layout->width, slack = ceil(doubt);
  if (layout->width < 1 / extreme || layout->width > extreme || slack >= layout->bins)
    return (Histogram){.slack = layout->bins};
  double distance = layout->kind == EDGES_WHOLE ? (double)(first.whole - layout->low.whole)
                                                : (is_real ? first.real : (double)first.whole) - low;
  return (Histogram){.slack = (uint32_t)slack,
                     .doubt = doubt,
                     .origin = first.real,
                     .scale = 1 / layout->width,
                     .offset = (distance + layout->margin) / layout->width};
}

static inline Element start_of(const Type *element, const Layout *layout, uint32_t bin, Wide least) {
  Element start = layout->kind == EDGES_WHOLE ? (Element){.whole = whole_start(layout, bin)}
                                              : beside(element, layout, real_start(layout, bin), 1);
  start.whole = start.whole > least ? start.whole : least;
  return start;
}

Histogram histogram_lay_out(const Type *element, uint32_t bins, Bound low, Bound high, void *starts) {
  Layout layout = lay_out(element, bins, low, high);
  Wide values = (Wide)1 << 8 * element->size, least = element->number == NUMBER_SIGNED ? -values / 2 : 0;
  Element first = start_of(element, &layout, 0, least), last = last_element(element, &layout);
  last.whole = last.whole < least + values ? last.whole : least + values - 1;
  Histogram histogram = make_guess(element, &layout, first);
  histogram.least = order_of(element, first);
  histogram.greatest = order_of(element, last);
  for (; histogram.reached < bins; histogram.reached++) {
    Element start = start_of(element, &layout, histogram.reached, least);
    if (start.whole > last.whole || start.real > last.real)
      break;
    if (element->size > sizeof(uint32_t))
      ((uint64_t *)starts)[histogram.reached] = order_of(element, start);
    else
      ((uint32_t *)starts)[histogram.reached] = (uint32_t)order_of(element, start);
  }
  return histogram;
}

Bound histogram_edge(const Type *element, uint32_t bins, Bound low, Bound high, uint32_t edge) {
  Layout layout = lay_out(element, bins, low, high);
  if (layout.kind == EDGES_WHOLE)
    return (Bound){.is_whole = true, .whole = edge < bins ? whole_start(&layout, edge) : high.whole};
  double real = edge < bins ? real_start(&layout, edge) : high.real + layout.margin;
  return (Bound){.real = layout.kind == EDGES_AS_FLOATS ? (float)real : real};
}
