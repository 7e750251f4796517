package jsontree

import (
	"encoding/binary"
	"math/bits"
)

// Indentation and the text of strings are most of a board's bytes, so these read eight at a time.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// pastSpaces returns the end of the spaces at an offset. Near the end of the text it may stop sooner.
func pastSpaces(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if others := binary.LittleEndian.Uint64([]byte(text[i:i+8])) ^ ' '*eachByte; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	return i
}

// pastPlain returns the end of the bytes at an offset that stand for themselves in a string. Near the end of the text it may stop sooner.
func pastPlain(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		w := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		// A subtraction sets the high bit of the first byte that is too small. Only later bytes can be marked in error.
		quotes, backslashes, controls := (w^'"'*eachByte)-eachByte, (w^'\\'*eachByte)-eachByte, w-' '*eachByte
		if others := (w | quotes | backslashes | controls) & highBits; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	return i
}
