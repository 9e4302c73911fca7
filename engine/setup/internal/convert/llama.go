package convert

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Four bits a weight ruin a model smaller than this, and save little.
const minQ4Parameters = 1_000_000_000

const endOfTurn = "<|im_end|>"

var (
	//go:embed smollm3.gotmpl
	smolLM3Template string
	//go:embed chatml.gotmpl
	chatMLTemplate string
)

// Format is what Ollama needs, beside the weights, to hold a conversation.
type Format struct {
	Template string
	Stop     []string
}

// FormatOf returns the format that an architecture implies, or zero if it implies none.
func FormatOf(architecture string) Format {
	if architecture != "smollm3" {
		return Format{}
	}
	return chatFormat(smolLM3Template)
}

func chatFormat(template string) Format {
	// A checkout may have turned the line ends into CRLF.
	// Left to go on after a call, the model invents its result and plans the whole task on that.
	return Format{Template: strings.ReplaceAll(template, "\r\n", "\n"), Stop: []string{endOfTurn, "<|im_start|>", "</tool_call>"}}
}

func (m *Model) describeLlama(c config, v *vocabulary) error {
	end := slices.Index(v.tokens, endOfTurn)
	switch {
	case c.RopeScaling != nil:
		return errors.New("it scales its rotary positions, which cinch does not convert")
	case end < 0:
		return errors.New("it does not use the ChatML prompt format, the only one that cinch knows")
	case v.splitter == "":
		return errors.New("its tokenizer is not the byte-level kind of SmolLM2 or SmolLM3")
	}
	kvHeads := cmp.Or(c.KVHeads, c.Heads)
	m.metadata = append(m.metadata, []entry{
		{c.Type + ".attention.head_count_kv", kvHeads},
		{c.Type + ".attention.layer_norm_rms_epsilon", c.RMSEpsilon},
		{c.Type + ".rope.freq_base", cmp.Or(c.RopeTheta, 10000)},
		{c.Type + ".rope.dimension_count", c.Hidden / c.Heads},
		{c.Type + ".vocab_size", c.Vocabulary},
		{"tokenizer.ggml.model", "gpt2"},
		{"tokenizer.ggml.pre", v.splitter},
		{"tokenizer.ggml.tokens", v.tokens},
		{"tokenizer.ggml.token_type", v.kinds},
		{"tokenizer.ggml.merges", v.merges},
		{"tokenizer.ggml.eos_token_id", uint32(end)},
		{"tokenizer.ggml.add_bos_token", false},
	}...)
	if m.Format = FormatOf(c.Type); m.Format.Template == "" {
		m.Format = chatFormat(chatMLTemplate)
	}
	m.minTensors = 2 + 9*int(c.Layers)

	names := strings.NewReplacer(
		"model.embed_tokens", "token_embd", "model.norm", "output_norm", "lm_head", "output", "model.layers", "blk",
		"input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm",
		"self_attn.q_proj", "attn_q", "self_attn.k_proj", "attn_k", "self_attn.v_proj", "attn_v", "self_attn.o_proj", "attn_output",
		"mlp.gate_proj", "ffn_gate", "mlp.up_proj", "ffn_up", "mlp.down_proj", "ffn_down",
	)
	m.place = func(t *tensor, parameters int64) (bool, error) {
		if strings.HasSuffix(t.name, ".inv_freq") {
			return false, nil
		}
		if !strings.HasSuffix(t.name, ".weight") {
			return false, fmt.Errorf("tensor %s is not part of a plain Llama model", t.name)
		}
		t.name = names.Replace(t.name)
		switch {
		case t.vector:
			t.kind = f32
		case t.columns%blockSize != 0:
			t.kind = f16
		case parameters < minQ4Parameters || !strings.HasPrefix(t.name, "blk."):
			t.kind = q8
		default:
			t.kind = q4
		}
		if strings.Contains(t.name, ".attn_q.") || strings.Contains(t.name, ".attn_k.") {
			t.headRows = int64(c.Hidden / c.Heads)
			if t.headRows == 0 || t.headRows%2 != 0 || t.rows%t.headRows != 0 {
				return false, fmt.Errorf("tensor %s does not divide into the heads of config.json", t.name)
			}
		}
		return true, nil
	}
	return nil
}
