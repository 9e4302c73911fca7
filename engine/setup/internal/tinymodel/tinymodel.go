// Package tinymodel makes the files of very small Hugging Face repositories, for tests.
package tinymodel

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
)

// Width is the hidden size; a model has one layer and two heads.
const Width = 32

const dimensions = `"num_hidden_layers":1,"max_position_embeddings":64,"hidden_size":32,"intermediate_size":32,"num_attention_heads":2,"vocab_size":6`

// Chat is a model of the given model_type with Llama's tensors. Every weight in row r is r.
func Chat(modelType string) map[string][]byte {
	w := weights{}
	w.add("model.embed_tokens.weight", 6, Width)
	w.add("model.norm.weight", Width)
	for _, name := range []string{"input_layernorm", "post_attention_layernorm"} {
		w.add("model.layers.0."+name+".weight", Width)
	}
	for _, name := range []string{"self_attn.q", "self_attn.k", "self_attn.v", "self_attn.o", "mlp.gate", "mlp.up", "mlp.down"} {
		w.add("model.layers.0."+name+"_proj.weight", Width, Width)
	}
	return map[string][]byte{
		"config.json": fmt.Appendf(nil, `{"model_type":%q,%s,"rope_scaling":null}`, modelType, dimensions),
		"tokenizer.json": []byte(`{"model":{"vocab":{"a":0,"b":1,"ab":2},"merges":[["a","b"]]},
			"pre_tokenizer":{"pretokenizers":[{"type":"Digits"},{"type":"ByteLevel"}]},
			"added_tokens":[{"id":3,"content":"<|im_end|>","special":true},{"id":4,"content":"<think>"}]}`),
		"model.safetensors": w.file(),
	}
}

// Embedder is a BERT model with mean pooling.
func Embedder() map[string][]byte {
	w := weights{}
	for _, name := range []string{"word", "position", "token_type"} {
		w.add("embeddings."+name+"_embeddings.weight", 6, Width)
	}
	const layer = "encoder.layer.0."
	for _, name := range []string{"embeddings", layer + "attention.output", layer + "output"} {
		w.add(name+".LayerNorm.weight", Width)
		w.add(name+".LayerNorm.bias", Width)
	}
	for _, name := range []string{
		"attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense", "intermediate.dense", "output.dense",
	} {
		w.add(layer+name+".weight", Width, Width)
		w.add(layer+name+".bias", Width)
	}
	w.add("pooler.dense.bias", Width)
	return map[string][]byte{
		"config.json":           []byte(`{"model_type":"bert","type_vocab_size":6,` + dimensions + `}`),
		"1_Pooling/config.json": []byte(`{"pooling_mode_mean_tokens":true}`),
		"tokenizer.json": []byte(`{"model":{"continuing_subword_prefix":"##",
			"vocab":{"[PAD]":0,"[UNK]":1,"[CLS]":2,"[SEP]":3,"cat":4,"##s":5}}}`),
		"model.safetensors": w.file(),
	}
}

type weights struct {
	index []string
	data  []byte
}

func (w *weights) add(name string, shape ...int) {
	start, rows := len(w.data), 1
	if len(shape) == 2 {
		rows = shape[0]
	}
	for i := range rows * Width {
		w.data = binary.LittleEndian.AppendUint16(w.data, uint16(math.Float32bits(float32(i/Width))>>16))
	}
	w.index = append(w.index, fmt.Sprintf(`%q:{"dtype":"BF16","shape":%s,"data_offsets":[%d,%d]}`,
		name, strings.ReplaceAll(fmt.Sprint(shape), " ", ","), start, len(w.data)))
}

func (w *weights) file() []byte {
	index := "{" + strings.Join(w.index, ",") + "}"
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(index))), index...), w.data...)
}
