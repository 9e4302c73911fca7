package convert

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// kind is how a tensor is stored, by GGML's numbers.
type kind uint32

const (
	f32 kind = 0
	f16 kind = 1
	q4  kind = 2 // Q4_0
	q8  kind = 8 // Q8_0
)

// blockSize weights share one scale.
const blockSize = 32

// size is the tensor's length in the GGUF, without padding.
func (t *tensor) size() int64 {
	n := t.rows * t.columns
	switch t.kind {
	case q4:
		return n / blockSize * (2 + blockSize/2)
	case q8:
		return n / blockSize * (2 + blockSize)
	case f16:
		return 2 * n
	}
	return 4 * n
}

func (k kind) appendRow(out []byte, row []float32) []byte {
	switch k {
	case f32:
		for _, x := range row {
			out = binary.LittleEndian.AppendUint32(out, math.Float32bits(x))
		}
	case f16:
		for _, x := range row {
			out = appendHalf(out, x)
		}
	case q4:
		for ; len(row) > 0; row = row[blockSize:] {
			out = appendQ4(out, row[:blockSize])
		}
	case q8:
		for ; len(row) > 0; row = row[blockSize:] {
			out = appendQ8(out, row[:blockSize])
		}
	}
	return out
}

// appendQ4 maps the block's extreme to -8. Byte i holds weight i in its low half and weight i+16 in its high half.
func appendQ4(out []byte, block []float32) []byte {
	scale := extreme(block) / -8
	out = appendHalf(out, scale)
	inverse := invert(scale)
	for i := range blockSize / 2 {
		low := min(15, int32(block[i]*inverse+8.5))
		high := min(15, int32(block[i+blockSize/2]*inverse+8.5))
		out = append(out, byte(low|high<<4))
	}
	return out
}

func appendQ8(out []byte, block []float32) []byte {
	scale := float32(math.Abs(float64(extreme(block)))) / 127
	out = appendHalf(out, scale)
	inverse := invert(scale)
	for _, x := range block {
		out = append(out, byte(int8(math.Round(float64(x*inverse)))))
	}
	return out
}

// extreme is the first value of the greatest magnitude, with its sign.
func extreme(block []float32) float32 {
	var value, magnitude uint32
	for _, x := range block {
		bits := math.Float32bits(x)
		if m := bits &^ (1 << 31); m > magnitude {
			value, magnitude = bits, m
		}
	}
	return math.Float32frombits(value)
}

func invert(scale float32) float32 {
	if scale == 0 {
		return 0
	}
	return 1 / scale
}

func appendHalf(out []byte, x float32) []byte {
	return binary.LittleEndian.AppendUint16(out, float16.Fromfloat32(x).Bits())
}
