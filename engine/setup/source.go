package setup

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/ollama/ollama/types/model"
)

// source is where a model can be had.
type source interface {
	// name is what the server calls the model once it has it.
	name() string
	// survey finds out what add would take. It downloads no weights.
	survey(ctx context.Context, p *preparation) (cost, error)
	// add puts the model on the server. It follows survey.
	add(ctx context.Context, p *preparation) error
}

// cost is what it takes to add a model. A size of 0 is unknown.
type cost struct {
	// download describes the download to the user; it is empty if there is none.
	download string
	// stored is the model's size on the server; scratch is the cache space needed on the way.
	stored, scratch int64
}

var repositoryID = regexp.MustCompile(`^\w[\w-]*/\w[\w.-]*$`)

// parseSource goes by form alone: OWNER/NAME is a Hugging Face repository unless it has a tag.
func parseSource(name string) (source, error) {
	switch {
	case strings.HasSuffix(strings.ToLower(name), ".gguf") && (exists(name) || !isTagged(name)):
		return statGGUF(name)
	case !model.ParseName(strings.TrimSuffix(name, ":local")).IsValid():
		return nil, fmt.Errorf("%q is not a model; give an Ollama name such as %s, a Hugging Face repository such as %s, or a .gguf file",
			name, defaultModel, hubModel)
	case repositoryID.MatchString(name):
		return &repository{id: name}, nil
	}
	return libraryModel(strings.TrimSuffix(name, ":local")), nil
}

// isTagged tells hf.co/OWNER/NAME:FILE.gguf, which Ollama pulls, from a path.
func isTagged(name string) bool {
	return strings.LastIndex(name, ":") > strings.LastIndexAny(name, `/\`)
}
