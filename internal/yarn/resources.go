package yarn

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// MiB is the number of bytes in the unit that Hadoop calls MB.
const MiB = 1 << 20

// Resources is an amount of each kind of resource. An amount is never changed, so several amounts may share one Custom map.
type Resources struct {
	// Memory is in bytes.
	Memory float64
	VCores float64
	// Custom holds the other resource types, such as yarn.io/gpu. The amounts are in base units: 2Ki is stored as 2048.
	Custom map[string]float64
}

// UnknownResources returns the value that stands for an amount that Hadoop did not give.
func UnknownResources() Resources { return Resources{Memory: Unknown(), VCores: Unknown()} }

// Any reports whether the amount has some memory or some vcores.
func (r Resources) Any() bool { return r.Memory > 0 || r.VCores > 0 }

// Plus returns the sum of two amounts.
func (r Resources) Plus(other Resources) Resources {
	return r.combine(other, func(a, b float64) float64 { return a + b })
}

// Minus returns the amount less the other amount.
func (r Resources) Minus(other Resources) Resources {
	return r.combine(other, func(a, b float64) float64 { return a - b })
}

// Max returns the larger of the two amounts for each kind of resource.
func (r Resources) Max(other Resources) Resources { return r.combine(other, math.Max) }

// Min returns the smaller of the two amounts for each kind of resource.
func (r Resources) Min(other Resources) Resources { return r.combine(other, math.Min) }

// Times returns the amount multiplied by a factor.
func (r Resources) Times(factor float64) Resources {
	return r.combine(Resources{}, func(a, _ float64) float64 { return a * factor })
}

// Or returns the amount if it is known. Otherwise it returns the other amount.
func (r Resources) Or(other Resources) Resources {
	if Known(r.Memory) {
		return r
	}
	return other
}

// OnlyMemory returns the amount with its memory alone. Every other kind of resource is unknown in the result.
func (r Resources) OnlyMemory() Resources { return Resources{Memory: r.Memory, VCores: Unknown()} }

// combine applies an operation to each kind of resource. A custom resource that one side lacks counts as zero on that side.
func (r Resources) combine(other Resources, operation func(a, b float64) float64) Resources {
	result := Resources{Memory: operation(r.Memory, other.Memory), VCores: operation(r.VCores, other.VCores)}
	if Known(result.Memory) && len(r.Custom)+len(other.Custom) > 0 {
		result.Custom = map[string]float64{}
		for _, side := range [...]Resources{r, other} {
			for name := range side.Custom {
				result.Custom[name] = operation(r.Custom[name], other.Custom[name])
			}
		}
	}
	return result
}

// String formats the amount for people, as in "6 GiB, 1 vcore".
func (r Resources) String() string {
	parts := []string{Bytes(r.Memory)}
	if r.VCores == 1 {
		parts = append(parts, "1 vcore")
	} else if Known(r.VCores) {
		parts = append(parts, fmt.Sprintf("%.0f vcores", r.VCores))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Custom)) {
		if r.Custom[name] != 0 {
			parts = append(parts, fmt.Sprintf("%g %s", r.Custom[name], name))
		}
	}
	return strings.Join(parts, ", ")
}

// Bytes formats an amount of memory for people, as in "1.5 GiB".
func Bytes(bytes float64) string {
	if !Known(bytes) {
		return "unknown memory"
	}
	units := []string{"MiB", "GiB", "TiB", "PiB"}
	unit := 0
	amount := bytes / MiB
	for math.Abs(amount) >= 1024 && unit < len(units)-1 {
		amount /= 1024
		unit++
	}
	return strconv.FormatFloat(math.Round(amount*100)/100, 'f', -1, 64) + " " + units[unit]
}

// UnitSize returns the factor that a unit prefix such as "Ki" or "m" stands for. It is unknown for any other text.
func UnitSize(prefix string) float64 {
	binaryPrefixes := []string{"", "Ki", "Mi", "Gi", "Ti", "Pi"}
	if i := slices.Index(binaryPrefixes, prefix); i >= 0 {
		return math.Pow(1024, float64(i))
	}
	decimalPrefixes := []string{"p", "n", "u", "m", "", "k", "M", "G", "T", "P"}
	if i := slices.Index(decimalPrefixes, prefix); i >= 0 {
		thousands := i - slices.Index(decimalPrefixes, "")
		return math.Pow10(3 * thousands)
	}
	return Unknown()
}

// Usage is what a queue, a user or an application has and wants in one partition.
type Usage struct {
	Partition               string
	Used, Reserved, Pending Resources
	AMUsed, AMLimit         Resources
}

// NewUsage returns a usage in a partition whose amounts are all unknown.
func NewUsage(partition string) Usage {
	unknown := UnknownResources()
	return Usage{Partition: partition, Used: unknown, Reserved: unknown, Pending: unknown, AMUsed: unknown, AMLimit: unknown}
}
