/* Finding bytes 32 at a time, with the vector instructions that every x86-64 or arm64 has. */
#pragma once

#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { SCAN_WIDTH = 32 };

#if defined(__SSE2__)
#include <emmintrin.h>

static inline uint32_t scan_half(const char *bytes, char wanted)
{
	__m128i half = _mm_loadu_si128((const __m128i *)bytes);

	return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(half, _mm_set1_epi8(wanted)));
}
#elif defined(__aarch64__)
#include <arm_neon.h>

static inline uint32_t scan_half(const char *bytes, char wanted)
{
	uint8x16_t equal = vceqq_u8(vld1q_u8((const uint8_t *)bytes), vdupq_n_u8((uint8_t)wanted));
	uint8x16_t bits = vandq_u8(equal, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));

	return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
#else
#error "perfpipe supports x86-64 and arm64"
#endif

/* Bit i of the result is set if bytes[i] is `wanted`. Reads SCAN_WIDTH bytes. */
static inline uint32_t scan_for(const char *bytes, char wanted)
{
	return scan_half(bytes, wanted) | scan_half(bytes + 16, wanted) << 16;
}
