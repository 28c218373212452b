package evaltest

import (
	"net/http"

	"example.com/assay/internal/drive/proxy"
)

// own catches the model calls on the default transport. It is set up when the package
// is loaded, as an SDK clones that transport when its client is made, which can be
// before TestMain. It lets every request through while no suite is running.
var own = func() *proxy.Own {
	if t, ok := http.DefaultTransport.(*http.Transport); ok {
		return proxy.Intercept(t)
	}
	return new(proxy.Own)
}()
