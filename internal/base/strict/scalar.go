package strict

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

var errCommented = errors.New(`YAML drops the text from " #" on; put the value in quotation marks, or a space after the #`)

// setScalar parses n into v. The type of v decides how, not the look of the text,
// so 1.10 stays "1.10" in a string.
func setScalar(n *Node, v reflect.Value) error {
	word := strings.TrimSpace(n.Value)
	wrong := func(want string) error {
		if n.Scalar() {
			return fmt.Errorf("want %s, not %s", want, wording.Quote(n.Value))
		}
		return fmt.Errorf("want %s, not %s", want, n.Kind)
	}
	switch {
	case v.Kind() == reflect.String:
		if n.Commented {
			return errCommented
		}
		if !n.Scalar() {
			return fmt.Errorf("%w; put text that holds a colon or brackets in quotation marks", wrong("text"))
		}
		v.SetString(n.Value)
	case v.Kind() == reflect.Bool:
		switch strings.ToLower(word) {
		case "true", "yes", "y", "on", "1":
			v.SetBool(true)
		case "false", "no", "n", "off", "0":
			v.SetBool(false)
		default:
			return wrong("true or false")
		}
	case v.Type() == reflect.TypeFor[time.Duration]():
		d, err := time.ParseDuration(word)
		if err != nil {
			return wrong("a duration such as 90s or 2m")
		}
		v.SetInt(int64(d))
	case v.CanFloat():
		f, err := text.ParseNumber(word)
		if errors.Is(err, text.ErrAmbiguous) {
			return err
		} else if err != nil {
			return wrong("a number such as 0.9")
		}
		v.SetFloat(f)
	case v.CanInt():
		i, err := strconv.ParseInt(strings.TrimSuffix(word, ".0"), 10, v.Type().Bits())
		if err != nil {
			return wrong("a whole number")
		}
		v.SetInt(i)
	case v.CanUint():
		u, err := strconv.ParseUint(strings.TrimSuffix(word, ".0"), 10, v.Type().Bits())
		if err != nil {
			return wrong("a whole number from 0")
		}
		v.SetUint(u)
	default:
		return fmt.Errorf("a file cannot set a Go %s", v.Type())
	}
	return nil
}
