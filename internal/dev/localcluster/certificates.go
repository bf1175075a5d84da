package localcluster

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"net"
	"os"
	"time"

	"github.com/giantswarm/microerror"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	caFile         = "ca.crt"
	serverCertFile = "server.crt"
	serverKeyFile  = "server.key"
)

// authority signs the certificates of one cluster. Its key never leaves memory.
type authority struct {
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
	pem         []byte
}

type keyPair struct{ certificate, key []byte }

func newAuthority() (*authority, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	config := cert.Config{CommonName: "local cluster", NotBefore: time.Now().Add(-time.Hour)}
	certificate, err := cert.NewSelfSignedCACert(config, key)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	pem, err := cert.EncodeCertificates(certificate)
	return &authority{certificate: certificate, key: key, pem: pem}, microerror.Mask(err)
}

func (a *authority) issue(subject pkix.Name, usage x509.ExtKeyUsage) (keyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return keyPair{}, microerror.Mask(err)
	}
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject:     subject,
		NotBefore:   a.certificate.NotBefore,
		NotAfter:    a.certificate.NotAfter,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{usage},
		IPAddresses: []net.IP{loopback.AsSlice()},
	}, a.certificate, key.Public(), a.key)
	if err != nil {
		return keyPair{}, microerror.Mask(err)
	}
	certificatePEM, certificateErr := cert.EncodeCertificates(&x509.Certificate{Raw: der})
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	return keyPair{certificate: certificatePEM, key: keyPEM}, errors.Join(certificateErr, keyErr)
}

func (c *Cluster) writeServerFiles(context.Context) (err error) {
	if c.ca, err = newAuthority(); err != nil {
		return microerror.Mask(err)
	}
	server, err := c.ca.issue(pkix.Name{CommonName: "kube-apiserver"}, x509.ExtKeyUsageServerAuth)
	if err != nil {
		return microerror.Mask(err)
	}
	for name, content := range map[string][]byte{
		caFile:          c.ca.pem,
		serverCertFile:  server.certificate,
		serverKeyFile:   server.key,
		auditPolicyFile: []byte(auditPolicy),
		auditLogFile:    nil,
	} {
		if err := os.WriteFile(c.path(name), content, 0o600); err != nil {
			return microerror.Mask(err)
		}
	}
	return nil
}
