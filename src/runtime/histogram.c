#include "runtime/histogram.h"

#include <float.h>
#include <math.h>

typedef struct {
  enum { EDGES_AS_FLOATS, EDGES_AS_DOUBLES, EDGES_FROM_LOW, EDGES_WHOLE } kind;
  uint32_t bins;
  Bound low, high;
  double margin; // NumPy widens a range of no width by a half on each side
  double width;  // of a bin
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

// The least double that is not below base + offset, which lies close to `base`.
static double sum_rounded_up(double base, double offset) {
  double sum = base + offset;
  return sum - base < offset ? nextafter(sum, INFINITY) : sum;
}

static double real_start(const Layout *layout, uint32_t bin) {
  double low = layout->low.real, span = layout->high.real - low;
  if (layout->kind == EDGES_FROM_LOW)
    return sum_rounded_up(low, (span + 2 * layout->margin) * bin / layout->bins - layout->margin);
  // The arithmetic of numpy.linspace, in two statements so that it is not fused. Halves do not overflow.
  double scale = isinf(span) ? 2 : 1, along = bin > 0 ? bin * (layout->width / scale) : 0;
  return (along + (low - layout->margin) / scale) * scale;
}

static Wide whole_start(const Layout *layout, uint32_t bin) {
  Wide span = layout->high.whole - layout->low.whole;
  if (span == 0)
    return layout->low.whole + (2 * bin > layout->bins);
  return layout->low.whole + (span * bin + layout->bins - 1) / layout->bins;
}

// The nearest element on one side of `edge`: `side` is 1 for above, and -1 for below.
static Element beside(const Type *element, const Layout *layout, double edge, int side) {
  if (element->number != NUMBER_FLOAT)
    return (Element){.whole = (Wide)fmin(fmax(side > 0 ? ceil(edge) : floor(edge), -0x1p65), 0x1p65)};
  if (element->size == sizeof(double))
    return (Element){.real = edge};
  float nearest = (float)fmin(fmax(edge, -FLT_MAX), FLT_MAX);
  bool is_beside = layout->kind == EDGES_AS_FLOATS || side * (nearest - edge) >= 0;
  return (Element){.real = is_beside ? nearest : nextafterf(nearest, (float)side * INFINITY)};
}

static Element last_element(const Type *element, const Layout *layout) {
  if (layout->kind == EDGES_WHOLE)
    return (Element){.whole = layout->high.whole};
  double high = layout->high.real;
  return beside(element, layout,
                layout->kind == EDGES_FROM_LOW ? -sum_rounded_up(-high, -layout->margin) : high + layout->margin,
                -1);
}

static void store(const Type *element, Element value, uint8_t *edges, uint32_t index) {
  Number number = {.integer = (int64_t)(uint64_t)value.whole};
  if (element->number == NUMBER_FLOAT)
    number.real = value.real;
  number_store(element, number, edges + (size_t)index * element->size);
}

// A guess has a few roundings of its own, and the edges have theirs. It is made in floats, unless the elements
// are doubles, and must keep clear of both ends of that type.
static Guess make_guess(const Type *element, const Layout *layout, Element first) {
  bool is_real = element->number == NUMBER_FLOAT;
  double low = layout->low.real, largest = fmax(fabs(low), fabs(layout->high.real)) + layout->margin;
  double extreme = is_real && element->size == sizeof(double) ? 0x1p900 : 0x1p90;
  double epsilon = layout->kind == EDGES_AS_FLOATS ? FLT_EPSILON : layout->kind == EDGES_WHOLE ? 0 : 4 * DBL_EPSILON;
  double slack = ceil(4.0 * FLT_EPSILON * layout->bins + largest * epsilon / layout->width);
  if (layout->width < 1 / extreme || layout->width > extreme || slack >= layout->bins)
    return (Guess){.slack = layout->bins};
  double distance = layout->kind == EDGES_WHOLE ? (double)(first.whole - layout->low.whole)
                                                : (is_real ? first.real : (double)first.whole) - low;
  return (Guess){1 / layout->width, (distance + layout->margin) / layout->width, (uint32_t)slack};
}

uint32_t histogram_edges(const Type *element, uint32_t bins, Bound low, Bound high, void *edges, Guess *guess) {
  Layout layout = lay_out(element, bins, low, high);
  Wide values = (Wide)1 << 8 * element->size, least = element->number == NUMBER_SIGNED ? -values / 2 : 0;
  Element last = last_element(element, &layout);
  last.whole = last.whole < least + values ? last.whole : least + values - 1;
  uint32_t reached = 0;
  for (; reached < bins; reached++) {
    Element start = layout.kind == EDGES_WHOLE ? (Element){.whole = whole_start(&layout, reached)}
                                               : beside(element, &layout, real_start(&layout, reached), 1);
    start.whole = start.whole > least ? start.whole : least;
    if (start.whole > last.whole || start.real > last.real)
      break;
    if (reached == 0)
      *guess = make_guess(element, &layout, start);
    store(element, start, edges, reached);
  }
  store(element, last, edges, reached);
  return reached;
}
