package convert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/x448/float16"
)

const maxHeaderBytes = 100 << 20

// tensor is a matrix in a safetensors file, and how it is to be stored.
type tensor struct {
	name          string
	path          string
	offset        int64
	dtype         string
	rows, columns int64
	vector        bool

	kind kind
	// headRows, if set, is the height of an attention head whose two halves are to be interleaved.
	headRows int64
}

func (t *tensor) width() int64 {
	switch t.dtype {
	case "BF16", "F16":
		return 2
	case "F32":
		return 4
	case "I64":
		return 8
	}
	return 0
}

func (t *tensor) sourceSize() int64 { return t.rows * t.columns * t.width() }

func readTensors(dir string) ([]*tensor, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var all []*tensor
	for _, f := range files {
		if !IsWeights(f.Name()) {
			continue
		}
		tensors, err := readIndex(filepath.Join(dir, f.Name()))
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", f.Name(), err)
		}
		all = append(all, tensors...)
	}
	return all, nil
}

func readIndex(path string) ([]*tensor, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var length int64
	if err := binary.Read(f, binary.LittleEndian, &length); err != nil || length <= 0 || length > maxHeaderBytes {
		return nil, errors.New("not a safetensors file")
	}
	var index map[string]struct {
		Dtype   string
		Shape   []uint32
		Offsets [2]int64 `json:"data_offsets"`
	}
	if err := json.NewDecoder(io.LimitReader(f, length)).Decode(&index); err != nil {
		return nil, err
	}
	delete(index, "__metadata__")

	var tensors []*tensor
	for _, name := range slices.Sorted(maps.Keys(index)) {
		e := index[name]
		t := &tensor{name: name, path: path, offset: 8 + length + e.Offsets[0], dtype: e.Dtype}
		switch len(e.Shape) {
		case 1:
			t.rows, t.columns, t.vector = 1, int64(e.Shape[0]), true
		case 2:
			t.rows, t.columns = int64(e.Shape[0]), int64(e.Shape[1])
		}
		if t.width() == 0 || t.columns == 0 {
			return nil, fmt.Errorf("tensor %s is %s %v, which cinch does not convert", name, e.Dtype, e.Shape)
		}
		if e.Offsets[0] < 0 || t.rows > info.Size()/t.columns ||
			e.Offsets[1]-e.Offsets[0] != t.sourceSize() || e.Offsets[1] > info.Size()-8-length {
			return nil, fmt.Errorf("tensor %s does not fit the file", name)
		}
		tensors = append(tensors, t)
	}
	return tensors, nil
}

// write holds a few rows at a time, so memory does not grow with the model.
func (t *tensor) write(w io.Writer) error {
	f, err := os.Open(t.path)
	if err != nil {
		return err
	}
	defer f.Close()
	group, rowBytes := max(t.headRows, 1), t.columns*t.width()
	in := io.NewSectionReader(f, t.offset, t.sourceSize())
	raw, row := make([]byte, group*rowBytes), make([]float32, t.columns)
	var out []byte
	for range t.rows / group {
		if _, err := io.ReadFull(in, raw); err != nil {
			return err
		}
		out = out[:0]
		for i := range group {
			// transformers rotates row i with row i+half; GGUF runners rotate neighbours.
			from := i/2 + i%2*(group/2)
			if err := decode(row, raw[from*rowBytes:], t.dtype); err != nil {
				return err
			}
			out = t.kind.appendRow(out, row)
		}
		if _, err := w.Write(out); err != nil {
			return err
		}
	}
	_, err = w.Write(make([]byte, padding(t.size())))
	return err
}

func decode(row []float32, raw []byte, dtype string) error {
	switch dtype {
	case "BF16":
		for i := range row {
			row[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	case "F16":
		for i := range row {
			row[i] = float16.Frombits(binary.LittleEndian.Uint16(raw[2*i:])).Float32()
		}
	case "F32":
		for i := range row {
			row[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	default:
		return fmt.Errorf("%s is not a type for weights", dtype)
	}
	return nil
}
