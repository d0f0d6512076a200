//go:build !(windows && arm64)

package production

import (
	"context"
	"crypto/sha1" // Windows names certificates by their SHA-1 thumbprint.
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/sassoftware/relic/v8/lib/authenticode"
	"github.com/sassoftware/relic/v8/lib/pkcs9"
	"github.com/sassoftware/relic/v8/signers/sigerrors"
)

const signAgain = "Sign the file with a code-signing certificate and a timestamp, as the last step of the build."

func checkAuthenticode(_ context.Context, a *artifact) verdict {
	if a.kind != windowsArtifact && a.kind != windowsFolder {
		return unknown("This check applies to an .exe, an .msi or an unpacked Windows app.")
	}
	file, err := os.Open(a.binary)
	if err != nil {
		return unknown("The file cannot be read: %v.", err)
	}
	defer file.Close()
	signatures, err := intactSignatures(file)
	if errors.As(err, &sigerrors.NotSignedError{}) {
		return fail("The file is not signed.").next(signAgain)
	}
	if err != nil || len(signatures) == 0 {
		return fail("The file was changed after it was signed, or it is damaged.").showing(cut(fmt.Sprint(err))).next(signAgain)
	}
	// Windows judges a file by its first signature.
	signer := signatures[0].Certificate
	thumbprint := sha1.Sum(signer.Raw)
	return judgeSigner(signatures[0]).showing(fmt.Sprintf("subject=%s; thumbprint=%X", cut(signer.Subject.String()), thumbprint))
}

// intactSignatures returns a file's signatures once they are known to cover its present content.
func intactSignatures(file *os.File) ([]pkcs9.TimestampedSignature, error) {
	if hasExtension(file.Name(), ".msi") {
		size, err := file.Seek(0, io.SeekEnd)
		if err == nil {
			err = checkCompound(file, size)
		}
		if err != nil {
			return nil, err
		}
		signature, err := authenticode.VerifyMSI(file, false)
		if err != nil {
			return nil, err
		}
		return []pkcs9.TimestampedSignature{signature.TimestampedSignature}, nil
	}
	found, err := authenticode.VerifyPE(file, false)
	var signatures []pkcs9.TimestampedSignature
	for _, signature := range found {
		signatures = append(signatures, signature.TimestampedSignature)
	}
	return signatures, err
}

func judgeSigner(signature pkcs9.TimestampedSignature) verdict {
	signer, when := signature.Certificate, time.Now()
	if signature.CounterSignature != nil {
		when = signature.CounterSignature.SigningTime
	}
	if when.Before(signer.NotBefore) || when.After(signer.NotAfter) {
		return fail("The certificate is valid from %s to %s, and no timestamp places the signature in that span.",
			signer.NotBefore.Format(time.DateOnly), signer.NotAfter.Format(time.DateOnly)).next(signAgain)
	}
	if uses := signer.ExtKeyUsage; len(uses) > 0 && !slices.Contains(uses, x509.ExtKeyUsageCodeSigning) && !slices.Contains(uses, x509.ExtKeyUsageAny) {
		return fail("The certificate is not meant for signing code.").next(signAgain)
	}
	if err := signature.VerifyChain(nil, nil, x509.ExtKeyUsageCodeSigning); err != nil {
		return unknown("The signature is intact, but this machine cannot verify its chain: %v.", err).
			next("Run this check on Windows, or on Linux with the issuer's root certificate in SSL_CERT_FILE.")
	}
	return pass("The signature is intact and chains to a root that this machine trusts. Revocation was not checked.")
}
