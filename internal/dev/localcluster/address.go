package localcluster

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
)

// These ports are below the kernel's ephemeral range, so an outgoing connection cannot take one before its server
// starts, or while it restarts.
const firstPort, portCount, portAttempts = 20000, 10000, 100

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// FreeAddress returns an address on loopback that nothing listens on.
func FreeAddress() (netip.AddrPort, error) {
	for range portAttempts {
		if address := netip.AddrPortFrom(loopback, firstPort+rand.N[uint16](portCount)); isFree(address) {
			return address, nil
		}
	}
	return netip.AddrPort{}, errors.New("found no free port on loopback")
}

func isFree(address netip.AddrPort) bool {
	listener, err := net.Listen("tcp", address.String())
	return err == nil && listener.Close() == nil
}
