package sandbox

import (
	"crypto/rand"
	"net"
	"os"
	"testing"
)

func (r *rig) listen(network, address string) string {
	listener := must(net.Listen(network, address))
	r.Cleanup(func() { listener.Close() })
	go greet(listener)
	return listener.Addr().String()
}

func TestHostLoopbackNeedsAGrant(t *testing.T) {
	each(t, confined(), func(r *rig) {
		address := r.listen("tcp", "127.0.0.1:0")
		r.explains("$SELF play tcp "+address, Refusal{Kind: RefusedLoopback, Subject: address})
		for _, r.policy.Network = range []Network{Loopback, AnyNetwork} {
			r.allows("$SELF play tcp "+address, "hello")
			r.allows("$SELF play tcp "+r.listen("tcp", "127.0.0.1:0"), "hello")
		}
	})
}

func TestLoopbackIsNothingMore(t *testing.T) {
	each(t, confined(), func(r *rig) {
		r.policy.Network = Loopback
		if r.level == Namespaces {
			r.allows("tail -n +2 /proc/net/route", "")
		} else {
			packets := must(net.ListenPacket("udp", "127.0.0.1:0"))
			defer packets.Close()
			r.explains("timeout 30 $SELF play serve 127.0.0.1:0", Refusal{Kind: RefusedNetwork})
			r.refuses("$SELF play udp " + packets.LocalAddr().String())
		}
		p, _ := r.background(`echo ready; until test -s late; do sleep 0.01; done; $SELF play tcp "$(cat late)"`)
		write(r, r.work+"/late", r.listen("tcp", "127.0.0.1:0"))
		if code := must(p.Wait()); code != 1 {
			r.Errorf("a port that was closed at the start: exit %d, want 1", code)
		}
	})
}

func TestCommandsShareAPrivateLoopback(t *testing.T) {
	each(t, namespaced(), func(r *rig) {
		_, address := r.background("$SELF play serve 127.0.0.1:0")
		r.allows("$SELF play tcp "+address, "hello")
	})
}

func TestHostUnixSocketsAreOutOfReach(t *testing.T) {
	each(t, confined(), func(r *rig) {
		r.home = must(os.MkdirTemp("", "")) // short enough for a socket's address
		defer os.RemoveAll(r.home)
		r.policy.Readable = append(r.policy.Readable, r.home)
		named, abstract := r.listen("unix", r.home+"/agent"), r.listen("unix", "@cinch-test-"+rand.Text())
		for _, r.policy.Network = range []Network{NoNetwork, Loopback, AnyNetwork} {
			r.refuses("$SELF play unix " + named)
			if r.policy.Network != AnyNetwork || r.level == Landlock || r.launcher.abi >= abiScopes {
				r.refuses("$SELF play unix " + abstract)
			}
		}
		if r.level == Namespaces || r.launcher.abi >= abiUnix {
			r.policy.Writable = append(r.policy.Writable, named)
			r.allows("$SELF play unix "+named, "hello")
		}
	})
}
