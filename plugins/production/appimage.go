package production

import (
	"bytes"
	"context"
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
)

// The runtime reserves 1 KiB for the signature and 8 KiB for the key.
const maxSignatureSection = 1 << 20

// reserved is an ELF section of the AppImage runtime that appimagetool fills in when it signs.
type reserved struct {
	offset, size int64
	text         []byte
}

func checkAppImage(_ context.Context, a *artifact) verdict {
	const sign = "Build the AppImage with appimagetool --sign, and change nothing in it afterwards."
	if a.kind != appImage {
		return unknown("This check applies to an .AppImage.")
	}
	file, err := os.Open(a.path)
	if err != nil {
		return unknown("The file cannot be read: %v.", err)
	}
	defer file.Close()
	signature, key, err := readSignatureSections(file)
	switch {
	case err != nil:
		return fail("The file is not an AppImage.").showing(cut(err.Error())).next(sign)
	case len(signature.text) == 0:
		return fail("The AppImage is not signed.").next(sign)
	case !bytes.Contains(signature.text, []byte("-----BEGIN PGP SIGNATURE-----")):
		return fail("The AppImage's signature section holds no OpenPGP signature.").next(sign)
	}
	keyring, err := openpgp.ReadArmoredKeyRing(bytes.NewReader(key.text))
	if err != nil {
		return unknown("The AppImage is signed, but it carries no usable public key to check that with.").next(sign)
	}
	digest, err := unsignedDigest(file, signature, key)
	if err != nil {
		return unknown("The file cannot be read: %v.", err)
	}
	signer, err := openpgp.CheckArmoredDetachedSignature(keyring, strings.NewReader(digest), bytes.NewReader(signature.text), nil)
	var unsupported pgperrors.UnsupportedError
	switch {
	case errors.Is(err, pgperrors.ErrUnknownIssuer), errors.As(err, &unsupported):
		return unknown("The signature cannot be checked with the embedded key.").showing(cut(err.Error()))
	case errors.Is(err, pgperrors.ErrKeyExpired), errors.Is(err, pgperrors.ErrKeyRevoked), errors.Is(err, pgperrors.ErrSignatureExpired):
		return fail("The signature or its key is no longer valid.").showing(cut(err.Error())).next(sign)
	case err != nil:
		return fail("The AppImage was changed after it was signed.").showing(cut(err.Error())).next(sign)
	}
	evidence := fmt.Sprintf("Good signature from key %X", signer.PrimaryKey.Fingerprint)
	if identity := signer.PrimaryIdentity(); identity != nil {
		evidence += " " + identity.Name
	}
	return pass("The AppImage is unchanged since its embedded key signed it. Compare the fingerprint with the publisher's.").showing(cut(evidence))
}

func readSignatureSections(file io.ReaderAt) (signature, key reserved, err error) {
	runtime, err := elf.NewFile(file)
	if err != nil {
		return signature, key, err
	}
	for name, into := range map[string]*reserved{".sha256_sig": &signature, ".sig_key": &key} {
		section := runtime.Section(name)
		if section == nil {
			continue
		}
		if section.FileSize > maxSignatureSection || section.Offset > math.MaxInt32 {
			return signature, key, fmt.Errorf("its %s section is out of bounds", name)
		}
		data := make([]byte, section.FileSize)
		if _, err := file.ReadAt(data, int64(section.Offset)); err != nil {
			return signature, key, fmt.Errorf("its %s section is cut short: %w", name, err)
		}
		*into = reserved{offset: int64(section.Offset), size: int64(len(data)), text: bytes.TrimRight(data, "\x00")}
	}
	return signature, key, nil
}

// unsignedDigest returns the text that appimagetool signs: the hex SHA-256 of the file while both
// sections still held zeros.
func unsignedDigest(file io.ReaderAt, first, second reserved) (string, error) {
	if second.offset < first.offset {
		first, second = second, first
	}
	var parts []io.Reader
	var at int64
	for _, section := range []reserved{first, second} {
		parts = append(parts, io.NewSectionReader(file, at, max(0, section.offset-at)), bytes.NewReader(make([]byte, section.size)))
		at = section.offset + section.size
	}
	digest := sha256.New()
	_, err := io.Copy(digest, io.MultiReader(append(parts, io.NewSectionReader(file, at, math.MaxInt64-at))...))
	return hex.EncodeToString(digest.Sum(nil)), err
}
