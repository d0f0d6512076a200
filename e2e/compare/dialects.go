package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/electron-stagewright/stagewright-go/e2e/peers"
)

func compareDriver(ctx context.Context, set *peers.Set) error {
	return compareScript(ctx, set, "driver", ".", set.Driver(), set.Ours("--dialect", "electron-driver", "--allow-eval"))
}

// compareLaststance gives each server an app of its own. Ours is on a port where theirs does not look.
func compareLaststance(ctx context.Context, set *peers.Set) error {
	const ourPort = 9555
	for _, port := range []int{peers.LaststancePort, ourPort} {
		stop, err := byHand(set, port)
		if err != nil {
			return err
		}
		defer stop()
		if err := awaitPage(ctx, port); err != nil {
			return err
		}
	}
	ours := set.Ours("--dialect", "laststance", "--allow-eval", "--ports", fmt.Sprint(ourPort))
	return compareScript(ctx, set, "laststance", ".", set.Laststance(), ours)
}

// awaitPage waits until the app on a port has loaded its page.
func awaitPage(ctx context.Context, port int) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("http://127.0.0.1:%d/json", port), nil)
		if response, err := http.DefaultClient.Do(request); err == nil {
			targets, _ := io.ReadAll(response.Body)
			response.Body.Close()
			if bytes.Contains(targets, []byte("Order form")) {
				return nil
			}
		}
	}
	return fmt.Errorf("the app on port %d showed no page", port)
}
