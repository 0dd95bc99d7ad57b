package fair

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/yarn"
)

// This file parses the three forms of an amount: "1024 mb, 1 vcores", "50% memory, 25% cpu" and "memory-mb=1024, vcores=1".

var (
	// wordAfterNumber finds the parts of an amount that has no single comma between them.
	wordAfterNumber = regexp.MustCompile(`-?\d+(?:\.\d*)?\s*[a-z]+\s*`)
	// numberBefore has, for each unit, the pattern of a number in that unit. Its groups are the sign, the whole part and the decimals.
	numberBefore = map[string]*regexp.Regexp{
		"mb":     regexp.MustCompile(`(-?)(\d+)(\.\d*)?\s*mb`),
		"vcores": regexp.MustCompile(`(-?)(\d+)(\.\d*)?\s*vcores`),
		"memory": regexp.MustCompile(`(-?)(\d+)(\.\d*)?\s*%\s*memory`),
		"cpu":    regexp.MustCompile(`(-?)(\d+)(\.\d*)?\s*%\s*cpu`),
		"%":      regexp.MustCompile(`(-?)(\d+)(\.\d*)?\s*%\s*`),
	}
	// cutNumber matches the text before a number, if the number is only the end of what was written, as in "10,240".
	cutNumber = regexp.MustCompile(`(?:\d[,_' eE]|\.)$`)
)

// amountFault says why Hadoop refuses an amount. Its remedy is empty if an example of the form is remedy enough.
type amountFault struct{ reason, remedy string }

func faultf(format string, values ...any) *amountFault {
	return &amountFault{reason: fmt.Sprintf(format, values...)}
}

// amountParser parses one amount.
type amountParser struct {
	dialect dialect
	site    *site
	// missing is the value of a resource that the form with names leaves out.
	missing float64
	// misread is set if Hadoop takes a number for another: it has dropped a sign, some digits or the decimals.
	misread bool
}

func (p *amountParser) parse(text string) (amount, *amountFault) {
	hasNames := strings.Contains(text, "=")
	if hasNames && p.dialect.namedAmounts {
		return p.parseNamed(text)
	}
	parseForm := p.parseUnits
	if strings.Contains(text, "%") {
		parseForm = p.parsePercentages
	}
	value, fault := parseForm(strings.ToLower(text))
	if fault != nil && hasNames {
		fault = faultf("the form NAME=VALUE needs Hadoop 3.2 or later")
	}
	return value, fault
}

func (p *amountParser) parseUnits(text string) (amount, *amountFault) {
	parts := split(text, ",")
	if len(parts) != 2 {
		parts = wordAfterNumber.FindAllString(text, -1)
	}
	if len(parts) != 2 && p.dialect.strictAmounts {
		return amount{}, faultf("it needs exactly two parts, one in mb and one in vcores")
	}
	value := amount{Resources: p.site.sameOfEach(0)}
	mebibytes, fault := p.find(text, parts, "mb")
	if fault != nil {
		return amount{}, fault
	}
	value.Memory = mebibytes * yarn.MiB
	value.VCores, fault = p.find(text, parts, "vcores")
	return value, fault
}

func (p *amountParser) parsePercentages(text string) (amount, *amountFault) {
	parts := split(text, ",")
	if len(parts) == 1 {
		ratio, fault := p.find(parts[0], parts, "%")
		return amount{Resources: p.site.sameOfEach(ratio), relative: true}, fault
	}
	value := amount{Resources: p.site.sameOfEach(0), relative: true}
	var fault *amountFault
	value.Memory, fault = p.find(text, parts, "memory")
	if fault != nil {
		return amount{}, fault
	}
	value.VCores, fault = p.find(text, parts, "cpu")
	return value, fault
}

// find returns the number that has a unit: a whole number for mb and vcores, and a ratio for a percentage.
// Newer releases look in the first of the parts that names the unit. Older releases look in the whole text.
func (p *amountParser) find(text string, parts []string, unit string) (float64, *amountFault) {
	isWhole := unit == "mb" || unit == "vcores"
	searched := text
	if p.dialect.strictAmounts {
		i := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(part, unit) })
		if i < 0 {
			return 0, faultf("no part has the word %s", unit)
		}
		searched = hadoopconf.Trim(parts[i])
	}
	match := numberBefore[unit].FindStringSubmatch(searched)
	if match == nil {
		return 0, faultf("there is no number with the unit %s", unit)
	}
	before, after, _ := strings.Cut(searched, match[0])
	if p.dialect.strictAmounts && (before != "" || after != "" && !isWhole) {
		return 0, faultf("%s has more than a number and its unit", quote(searched))
	}
	number, _ := strconv.ParseFloat(match[2]+match[3], 64)
	if isWhole && math.Floor(number) > math.MaxInt32 {
		return 0, faultf("the number before %s is above 2147483647", unit)
	}
	used := number
	if isWhole {
		used = math.Floor(number)
	}
	isNegative := match[1] != "" && used > 0
	if isNegative && p.dialect.strictAmounts {
		return 0, faultf("an amount cannot be negative")
	}
	textBefore, _, _ := strings.Cut(text, match[0])
	p.misread = p.misread || isNegative || used != number || cutNumber.MatchString(textBefore)
	if isWhole {
		return used, nil
	}
	return used / 100, nil
}

func (p *amountParser) parseNamed(text string) (amount, *amountFault) {
	value := amount{Resources: p.site.sameOfEach(p.missing)}
	if p.missing == noLimit {
		// Hadoop casts its largest long to an int. So vcores that are left out are -1, and not unlimited.
		value.VCores = -1
	}
	if strings.Contains(text, "%") {
		value = amount{Resources: p.site.sameOfEach(1), relative: true}
	}
	for _, part := range split(text, ",") {
		sides := split(part, "=")
		if len(sides) != 2 {
			return amount{}, faultf("%s is not of the form NAME=VALUE", quote(hadoopconf.Trim(part)))
		}
		name := hadoopconf.Trim(sides[0])
		unit, known := p.site.unitOf(name)
		if !known {
			return amount{}, p.unknownResource(name)
		}
		number, fault := p.namedNumber(hadoopconf.Trim(sides[1]), unit, value.relative)
		if fault != nil {
			return amount{}, fault
		}
		switch name {
		case memoryName:
			value.Memory = number
		case vcoresName:
			value.VCores = number
		default:
			value.Custom[name] = number
		}
	}
	return value, nil
}

func (p *amountParser) namedNumber(text string, unit float64, relative bool) (float64, *amountFault) {
	if relative && !strings.Contains(text, "%") {
		return 0, &amountFault{reason: "it mixes amounts and percentages", remedy: "Give every resource in percent, or none."}
	}
	if relative {
		return p.find(text, []string{text}, "%")
	}
	number, ok := parseWhole(text, 64)
	if !ok {
		return 0, faultf("%s is not a whole number", quote(text))
	}
	if number < 0 && p.dialect.strictAmounts {
		return 0, faultf("an amount cannot be negative")
	}
	return number * unit, nil
}

func (p *amountParser) unknownResource(name string) *amountFault {
	fault := faultf("the cluster has no resource named %s", quote(name))
	names := append([]string{memoryName, vcoresName}, slices.Sorted(maps.Keys(p.site.customUnits))...)
	nearest := problem.Nearest(name, names)
	switch {
	case strings.HasPrefix(strings.ToLower(name), "mem"):
		nearest = memoryName
	case strings.HasPrefix(strings.ToLower(name), "cpu"):
		nearest = vcoresName
	}
	fault.remedy = "Write " + nearest + "."
	if nearest == "" {
		fault.remedy = "Add the resource to yarn.resource-types in resource-types.xml, and restart the ResourceManager. Or remove it here."
	}
	return fault
}

func percent(ratio float64) string { return fmt.Sprintf("%.6g%%", ratio*100) }
