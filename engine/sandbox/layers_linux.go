package sandbox

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

type layerKind int

const (
	bindReadOnly layerKind = iota
	bindWritable
	bindDevice
	frame      // an empty folder that holds other layers and is then sealed
	cover      // a frame that cannot be listed
	sharedMem  // an empty writable folder
	terminals  // a new devpts
	symbolLink // from is its target
)

// layer is one mount in a command's view of the file system.
type layer struct {
	kind layerKind
	from string
}

// layers is a command's whole view, by path.
type layers map[string]layer

func (l layers) paths() []string { return slices.Sorted(maps.Keys(l)) }

// planView lays out the file system that a command sees.
func planView(o order, r rules, s scratch) (layers, error) {
	view := layers{}
	if err := view.unfold("/", r); err != nil {
		return nil, err
	}
	for _, path := range r.paths() {
		view.addRule(path, r, s)
	}
	for _, path := range runFiles() {
		if r.at(path) == private && exists(path) {
			view[path] = layer{bindReadOnly, path}
			if target, err := os.Readlink(path); err == nil {
				view[path] = layer{symbolLink, target}
			}
		}
	}
	for _, path := range o.Sockets {
		path = resolve(path)
		if info, err := os.Lstat(path); err == nil && info.Mode().Type() == os.ModeSocket && r.at(path) == readable {
			view[path] = layer{bindReadOnly, s.mask()}
		}
	}
	view.addSystem()
	for _, mount := range o.Request.Policy.Mounts {
		if err := view.addMount(mount, r); err != nil {
			return nil, fmt.Errorf("mount %s at %s: %w", mount.From, mount.At, err)
		}
	}
	return view, nil
}

// unfold rebuilds a folder from its entries, so that it can take new ones.
func (l layers) unfold(folder string, r rules) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	l[folder] = layer{kind: frame}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if _, planned := l[path]; planned {
			continue
		}
		if target, err := os.Readlink(path); err == nil {
			l[path] = layer{symbolLink, target}
		} else if r.at(path) == writable {
			l[path] = layer{bindWritable, path}
		} else if r.at(path) == readable {
			l[path] = layer{bindReadOnly, path}
		}
	}
	return nil
}

func (l layers) addRule(path string, r rules, s scratch) {
	info, err := os.Lstat(path)
	if err != nil || path == "/" {
		return
	}
	switch access := r[path]; {
	case access == writable:
		l[path] = layer{bindWritable, path}
	case access == readable:
		l[path] = layer{bindReadOnly, path}
	case access == private && path == "/run":
		l[path] = layer{kind: frame}
	case access == private:
		l[path] = layer{bindWritable, s.temp()}
	case r.at(filepath.Dir(path)) == private:
		return
	case info.IsDir():
		l[path] = layer{kind: cover}
	default:
		l[path] = layer{bindReadOnly, s.mask()}
	}
	// A mount point cannot be renamed. Were .git not one, it could be moved
	// aside with its protected hooks and made anew without them.
	for parent := filepath.Dir(path); parent != "/" && r.at(parent) == writable; parent = filepath.Dir(parent) {
		l[parent] = layer{bindWritable, parent}
	}
}

// runFiles is what programs need of the otherwise private /run: the resolver's
// settings, and on NixOS the programs themselves.
func runFiles() []string {
	return []string{resolve("/etc/resolv.conf"), "/run/current-system", "/run/opengl-driver"}
}

func (l layers) addSystem() {
	// Root needs no capability to write most of /proc/sys.
	l["/proc"] = layer{bindReadOnly, "/proc"}
	l["/dev"] = layer{kind: frame}
	l["/dev/pts"] = layer{kind: terminals}
	if _, granted := l["/dev/shm"]; !granted {
		l["/dev/shm"] = layer{kind: sharedMem}
	}
	for _, path := range devices() {
		l[path] = layer{bindDevice, path}
	}
	for name, target := range map[string]string{
		"ptmx": "pts/ptmx", "fd": "/proc/self/fd",
		"stdin": "/proc/self/fd/0", "stdout": "/proc/self/fd/1", "stderr": "/proc/self/fd/2",
	} {
		l["/dev/"+name] = layer{symbolLink, target}
	}
}

// devices are harmless. /dev/tty opens only a terminal of the command's own making.
func devices() []string {
	return []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"}
}

func (l layers) addMount(m Mount, r rules) error {
	if !filepath.IsAbs(m.At) || filepath.Clean(m.At) == "/" {
		return fmt.Errorf("%q is not an absolute path below the root", m.At)
	}
	if _, err := os.Stat(m.From); err != nil {
		return err
	}
	at := resolve(m.At)
	nearest := at
	for !exists(nearest) {
		nearest = filepath.Dir(nearest)
	}
	if nearest != at && l[nearest].kind != frame && r.at(nearest) >= readable {
		if r.at(nearest) == writable {
			return fmt.Errorf("that would leave a new folder in %s", nearest)
		}
		if err := l.unfold(nearest, r); err != nil {
			return err
		}
	}
	l[at] = layer{bindReadOnly, resolve(m.From)}
	return nil
}
