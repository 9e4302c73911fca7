package sandbox

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// enterView moves the calling thread into a mount namespace of its own, and
// returns the Landlock grants that match it. The view is built anew for every
// command, because a mount follows a file, and git replaces its config whole.
func enterView(c *child, o order, r rules, s scratch) ([]grant, error) {
	held, err := holdProtected(c, o.Request.Policy, r, s)
	if err != nil {
		return nil, err
	}
	view, err := planView(o, r, s)
	if err != nil {
		return nil, err
	}
	maps.Copy(view, held)
	if err := unshareMounts(c); err != nil {
		return nil, fmt.Errorf("unshare mounts: %w", err)
	}

	// Sources are opened while the host's tree is still in sight.
	paths, mounts := view.paths(), map[string]int{}
	defer func() {
		for _, fd := range mounts {
			unix.Close(fd)
		}
	}()
	for _, path := range paths {
		if view[path].kind == symbolLink {
			continue
		}
		fd, err := view[path].open()
		if err != nil {
			return nil, fmt.Errorf("open %s for the sandbox: %w", path, err)
		}
		mounts[path] = fd
	}
	if err := pivot(mounts["/"], s.temp()); err != nil {
		return nil, fmt.Errorf("change root: %w", err)
	}
	for _, path := range paths[1:] {
		if err := view[path].attach(mounts[path], path); err != nil {
			return nil, fmt.Errorf("mount %s: %w", path, err)
		}
	}

	grants := []grant{{"/", readRights}}
	for _, path := range paths {
		switch view[path].kind {
		case cover:
			err = errors.Join(unix.Chmod(path, 0o111), setAttr(mounts[path], 0, unix.MOUNT_ATTR_RDONLY))
		case frame:
			err = setAttr(mounts[path], 0, unix.MOUNT_ATTR_RDONLY)
		case bindWritable, bindDevice, sharedMem, terminals:
			grants = append(grants, grant{path, allRights})
		}
		if err != nil {
			return nil, fmt.Errorf("seal %s: %w", path, err)
		}
	}
	return grants, nil
}

func unshareMounts(c *child) error {
	if err := unix.Unshare(unix.CLONE_FS | unix.CLONE_NEWNS); err != nil {
		return err
	}
	// Held open, the namespace keeps its number from passing to another command.
	const self = "/proc/thread-self/ns/mnt"
	namespace, err := os.Open(self)
	if err != nil {
		return err
	}
	c.cleanup = append(c.cleanup, func() { go namespace.Close() })
	if c.mark, err = os.Readlink(self); err != nil {
		return err
	}
	return unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")
}

// pivot makes a mount the root, and lets go of the old one.
func pivot(root int, stage string) error {
	if err := unix.MoveMount(root, "", unix.AT_FDCWD, stage, unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
		return err
	}
	if err := unix.Fchdir(root); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return err
	}
	return unix.Unmount(".", unix.MNT_DETACH)
}

// openExact follows no link. Paths are resolved beforehand, so a link on the
// way was put there since, perhaps by a command.
func openExact(path string) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{
		Flags:   unix.O_PATH | unix.O_NOFOLLOW | unix.O_CLOEXEC,
		Resolve: unix.RESOLVE_NO_SYMLINKS,
	})
}

func setAttr(mount int, flags uint, attributes uint64) error {
	return unix.MountSetattr(mount, "", unix.AT_EMPTY_PATH|flags, &unix.MountAttr{Attr_set: attributes})
}

// open returns the layer as a mount that is not yet attached anywhere.
func (l layer) open() (int, error) {
	attributes := uint64(unix.MOUNT_ATTR_NOSUID)
	switch l.kind {
	case frame, cover, sharedMem:
		return newFilesystem("tmpfs", "mode", "0755")
	case terminals:
		return newFilesystem("devpts", "ptmxmode", "0666")
	case bindReadOnly:
		attributes |= unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NODEV
	case bindDevice: // A device still takes writes, but not a chmod.
		attributes |= unix.MOUNT_ATTR_RDONLY
	}
	source, err := openExact(l.from)
	if err != nil {
		return -1, err
	}
	defer unix.Close(source)
	mount, err := unix.OpenTree(source, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_EMPTY_PATH)
	if err != nil {
		return -1, err
	}
	if err := setAttr(mount, unix.AT_RECURSIVE, attributes); err != nil {
		unix.Close(mount)
		return -1, err
	}
	return mount, nil
}

func newFilesystem(kind, option, value string) (int, error) {
	config, err := unix.Fsopen(kind, unix.FSOPEN_CLOEXEC)
	if err != nil {
		return -1, err
	}
	defer unix.Close(config)
	if err := errors.Join(unix.FsconfigSetString(config, option, value), unix.FsconfigCreate(config)); err != nil {
		return -1, err
	}
	return unix.Fsmount(config, unix.FSMOUNT_CLOEXEC, unix.MOUNT_ATTR_NOSUID)
}

func (l layer) attach(mount int, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if l.kind == symbolLink {
		return os.Symlink(l.from, path)
	}
	if !exists(path) {
		if err := makeMountPoint(mount, path); err != nil && !errors.Is(err, unix.EEXIST) {
			return err
		}
	}
	target, err := openExact(path)
	if err != nil {
		return err
	}
	defer unix.Close(target)
	return unix.MoveMount(mount, "", target, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
}

func makeMountPoint(mount int, path string) error {
	var stat unix.Stat_t
	if err := unix.Fstat(mount, &stat); err != nil {
		return err
	}
	if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		return unix.Mkdir(path, 0o755)
	}
	return unix.Mknod(path, unix.S_IFREG|0o644, 0)
}
