package catalog

import (
	"encoding/base64"
	"errors"
	"regexp"
	"strings"
)

// urlQuery matches the query of a URL. Servers redirect to signed ones.
var urlQuery = regexp.MustCompile(`(https?://[^\s"?]*)\?[^\s"]*`)

// Access holds the credentials for one catalog. The zero Access is anonymous.
type Access struct {
	Username, Password string
	// CA holds PEM certificates to trust besides the system's.
	CA string
	// Certificate and Key are a PEM client certificate and its key.
	Certificate, Key string
	// Query is added to the URLs on the catalog's own host, for servers that take a signature there.
	Query string
	// TokenHost lists more hosts that may get the credentials, with commas between them: a registry's token service, or
	// where an index points.
	TokenHost string
}

// ReadAccess reads a catalog's keys from the data of the credentials Secret.
func ReadAccess(data map[string][]byte, catalog string) Access {
	// A file made by echo or an editor ends in a newline that is no part of the password.
	value := func(key string) string { return strings.TrimRight(string(data[catalog+"."+key]), "\r\n") }
	return Access{
		Username: value("username"), Password: value("password"), CA: value("ca.crt"), TokenHost: value("tokenhost"),
		Certificate: value("tls.crt"), Key: value("tls.key"), Query: strings.TrimPrefix(value("query"), "?"),
	}
}

func (a Access) anonymous() bool {
	return a.Username == "" && a.Password == ""
}

// redact removes credentials and URL queries from an error, since a server may quote what it was sent.
func (a Access) redact(err error) error {
	text := urlQuery.ReplaceAllString(err.Error(), "$1")
	if a.Password != "" {
		basic := base64.StdEncoding.EncodeToString([]byte(a.Username + ":" + a.Password))
		text = strings.NewReplacer(basic, "***", a.Password, "***").Replace(text)
	}
	if _, missing := errors.AsType[NotFoundError](err); missing {
		return NotFoundError(text)
	}
	return errors.New(text)
}
