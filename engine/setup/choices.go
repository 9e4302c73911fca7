package setup

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

const choicesFile = "models.json"

// choices is what the user settled on in earlier runs.
type choices struct {
	Model            string `json:"model,omitempty"`
	EmbedModel       string `json:"embed_model,omitempty"`
	DeclinedEmbedder bool   `json:"declined_embedder,omitempty"`
}

// loadChoices treats a missing or damaged file as no choices: the worst that follows is a question.
func loadChoices(dir string) choices {
	var c choices
	data, err := os.ReadFile(filepath.Join(dir, choicesFile))
	if err != nil || json.Unmarshal(data, &c) != nil {
		return choices{}
	}
	return c
}

func (c choices) save(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, choicesFile+".*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := errors.Join(json.NewEncoder(f).Encode(c), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), filepath.Join(dir, choicesFile))
}
