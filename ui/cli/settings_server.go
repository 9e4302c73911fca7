package cli

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"cinch/engine/model/openai"
)

const (
	apiAuto   = "auto"
	apiOllama = "ollama"
	apiOpenAI = "openai"

	noEmbedder = "none"
	noPorts    = "none"

	keyVariable = "CINCH_API_KEY"
)

func (s *settings) speaks(api string) bool { return strings.EqualFold(s.API, api) }

func usualPorts() (ports []string) {
	for _, port := range openai.UsualPorts() {
		ports = append(ports, strconv.Itoa(port))
	}
	return ports
}

// ports are those on which to look for a server.
func (s *settings) ports() (ports []int, err error) {
	if slices.Equal(s.DetectPorts, []string{noPorts}) {
		return nil, nil
	}
	for _, written := range s.DetectPorts {
		port, err := strconv.ParseUint(strings.TrimSpace(written), 10, 16)
		if err != nil {
			return nil, fmt.Errorf("detect ports has %q, and takes port numbers or %s", written, noPorts)
		}
		ports = append(ports, int(port))
	}
	return ports, nil
}

func (s *settings) checkServer() error {
	if !slices.ContainsFunc([]string{apiAuto, apiOllama, apiOpenAI}, s.speaks) {
		return at(fmt.Errorf("api is %q, and must be %s, %s or %s", s.API, apiAuto, apiOllama, apiOpenAI), "api")
	}
	_, err := s.ports()
	return at(err, "detect_ports")
}

// keyFor keeps the chat server's key from an embedder on another machine.
func (s *settings) keyFor(embedHost *url.URL) string {
	if chat, err := openai.ParseHost(s.Host); err == nil && s.speaks(apiOpenAI) && !strings.EqualFold(chat.Hostname(), embedHost.Hostname()) {
		return ""
	}
	return s.APIKey
}

// takeKey removes the key from the environment, so that no program that cinch starts inherits it, confined or not.
func takeKey() (string, error) {
	key := os.Getenv(keyVariable)
	return key, os.Unsetenv(keyVariable)
}
