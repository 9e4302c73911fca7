package convert

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// GGUF's numbers for the ways to make one vector of many.
const (
	poolMean uint32 = 1
	poolCLS  uint32 = 2
)

func (m *Model) describeBERT(c config, v *vocabulary) error {
	pooling, err := readPooling(m.dir)
	if err != nil {
		return err
	}
	if !v.wordPiece {
		return errors.New("its tokenizer is not WordPiece")
	}
	for _, special := range [][2]string{
		{"cls", "[CLS]"}, {"bos", "[CLS]"}, {"eos", "[SEP]"}, {"unknown", "[UNK]"}, {"padding", "[PAD]"},
		{"seperator", "[SEP]"}, //nolint:misspell // GGUF spells the key so.
	} {
		id := slices.Index(v.tokens, special[1])
		if id < 0 {
			return fmt.Errorf("its vocabulary has no %s", special[1])
		}
		m.metadata = append(m.metadata, entry{"tokenizer.ggml." + special[0] + "_token_id", uint32(id)})
	}
	// WordPiece marks the pieces that continue a word; GGUF marks those that start one.
	for i, token := range v.tokens {
		if rest, ok := strings.CutPrefix(token, "##"); ok {
			v.tokens[i] = rest
		} else if !strings.HasPrefix(token, "[") || !strings.HasSuffix(token, "]") {
			v.tokens[i] = "▁" + token
		}
	}
	m.metadata = append(m.metadata, []entry{
		{"bert.attention.causal", false},
		{"bert.attention.layer_norm_epsilon", c.NormEpsilon},
		{"bert.pooling_type", pooling},
		{"bert.normalize_embeddings", true},
		{"tokenizer.ggml.model", "bert"},
		{"tokenizer.ggml.token_type_count", c.TokenTypes},
		{"tokenizer.ggml.tokens", v.tokens},
		{"tokenizer.ggml.token_type", v.kinds},
	}...)
	m.minTensors = 5 + 16*int(c.Layers)

	names := strings.NewReplacer(
		"embeddings.word_embeddings", "token_embd", "embeddings.token_type_embeddings", "token_types",
		"embeddings.position_embeddings", "position_embd", "embeddings.LayerNorm", "token_embd_norm", "encoder.layer", "blk",
		"attention.self.query", "attn_q", "attention.self.key", "attn_k", "attention.self.value", "attn_v",
		"attention.output.dense", "attn_output", "attention.output.LayerNorm", "attn_output_norm",
		"intermediate.dense", "ffn_up", "output.dense", "ffn_down", "output.LayerNorm", "layer_output_norm",
	)
	m.place = func(t *tensor, _ int64) (bool, error) {
		if strings.HasPrefix(t.name, "pooler.") || t.name == "embeddings.position_ids" {
			return false, nil
		}
		t.name = names.Replace(t.name)
		t.kind = f16
		// Runners add these two to F32 activations with no cast.
		if t.vector || t.name == "token_types.weight" || t.name == "position_embd.weight" {
			t.kind = f32
		}
		return true, nil
	}
	return nil
}

func readPooling(dir string) (uint32, error) {
	var p struct {
		Mean bool `json:"pooling_mode_mean_tokens"`
		CLS  bool `json:"pooling_mode_cls_token"`
	}
	switch err := readJSON(dir, poolingFile, &p); {
	case err != nil:
		return 0, fmt.Errorf("it is not a sentence embedder: %w", err)
	case p.Mean:
		return poolMean, nil
	case p.CLS:
		return poolCLS, nil
	}
	return 0, errors.New("it pools by neither the mean nor the first token")
}
