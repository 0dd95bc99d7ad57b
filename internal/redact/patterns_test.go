package redact

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// knownForms are made up. Each secret has S3 and XYZ in it.
var knownForms = []string{
	"jdbc:mysql://db/x?user=a&password=S3XYZ&ssl=true", "jdbc:sqlserver://db;user=a;PWD={S3 XYZ};x=1", "postgres://app:S3/X@XYZ@db/x",
	"jdbc:oracle:thin:app/S3XYZ@db:1521", "java -Ddb.password=S3XYZ Main", "java '-Ddb.password=S3 XYZ' Main", `-Dpw.pass="S3 XYZ"`,
	"sqoop import --password S3XYZ --table t", "--arg '--password' --arg 'S3XYZ'", "beeline -u jdbc:hive2://h -p S3XYZ", "mysql -uroot -pS3XYZ",
	"fs.s3a.secret.key=S3XYZ", "AWS_SECRET_ACCESS_KEY=S3XYZ", "fs.azure.account.key.x.blob.core.windows.net=S3XYZ", "https://x/y?sv=1&sig=S3XYZ",
	"webhdfs://nn/x?delegation=S3XYZ", "Authorization: Bearer S3XYZ", "sent Bearer abcdefghijklS3XYZ", `{"apiKey": "S3 XYZ"}`, `{\"token\":\"S3XYZ\"}`,
	"Map(user -> a, password -> S3XYZ)", "CREATE USER a IDENTIFIED BY 'S3 XYZ'", `.option("password", "S3XYZ")`, "curl -u a:S3XYZ https://x",
	"<name>db.password</name><value>S3XYZ</value>", "token eyJhbGciOiJIUzI1NiJ9.S3XYZ.abc", "Password: S3XYZ", "client_secret = S3XYZ",
	"-----BEGIN RSA PRIVATE KEY-----\nS3XYZ\n-----END RSA PRIVATE KEY-----", "-Djavax.net.ssl.trustStorePassword=S3XYZ",
	"[sqoop, import, --password, S3XYZ]", "['mysql', '-p', 'S3XYZ']", "['x', '--token', 'S3XYZ']", "(password,S3XYZ)", "spark.ssl.keyStorePassword S3XYZ",
	"keytool -storepass S3XYZ", "dbPass=S3XYZ", "https://x/y?key=S3XYZ", "a%26password%3DS3XYZ", "sqlplus scott/S3XYZ@db", "https://S3XYZ@git.example/x",
	`conf.set("fs.s3a.secret.key", "S3XYZ")`, `spark.conf.set('db.password','S3 XYZ')`, `setPassword("S3XYZ")`, `os.environ["API_TOKEN"] = "S3XYZ"`,
	"SELECT * FROM t WHERE ssn='S3XYZ'", "select 1 from t where name = 'S3 O''XYZ' and card like 'S3XYZ%'", "WHERE id IN ('S3', 'XYZ')",
	"INSERT INTO t VALUES (1, 'S3) XYZ')", "UPDATE t SET pin='S3XYZ'", "load.sh -p S3XYZ", "-p S3XYZ", "[run, -p, S3XYZ]", "--arg '-p' --arg 'S3XYZ'",
	"Hadoop: password=S3XYZ", "ssn=S3XYZ",
	"property: $internal.application.program-args, --host;db;S3 XYZ", "program-args=a;S3XYZ", "bad args --db-password;S3 XYZ;--host;db",
	"a;--pwd;'S3;XYZ';b", "a;-p;S3XYZ", "property: s3.access-key, S3XYZ", "property: containerized.master.env.DB_PASS, S3 XYZ",
	"property: containerized.master.env.DB_PWD, S3XYZ", "10:00:00,001 INFO [] -     --pwd\n10:00:00,002 INFO [] -     S3 XYZ",
	"INFO -     -p\r\nINFO -     S3XYZ", "run --password \\\n  S3XYZ", "\"password\":\n  \"S3XYZ\"", "x\n--use-token\n--pwd\nS3XYZ",
	// Evidence beside a secret does not shield the secret.
	"$PWD:/x?password=S3XYZ", "(auth:TOKEN) token=S3XYZ", "mkdir -p /x; login -p S3XYZ", "token: Kind: x, password: S3XYZ", "password=nullS3XYZ",
	"${DB_PASSWORD:-S3XYZ}", "$PASSWORD: S3XYZ", "PWD=/S3XYZ", "auth:S3XYZ", "pass\x00word=S3XYZ",
}

func hasSecret(text string) bool {
	return strings.Contains(text, "XYZ") || strings.Contains(text, "S3")
}

func TestKnownFormsAreMasked(t *testing.T) {
	for _, form := range knownForms {
		if got := Mask(form); hasSecret(got) {
			t.Errorf("%s became %s", form, got)
		}
	}
}

// filler has short lines, since the patterns are slow on a long one.
func filler(length int) string {
	return strings.Repeat("...................\n", length/20) + strings.Repeat(".", length%20)
}

func TestKnownFormsAreMaskedWhereverTheTextIsShortened(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.SampledFrom(knownForms).Draw(t, "form")
		before := rapid.SampledFrom([]int{0, maxTextBytes*2/3 - 40}).Draw(t, "before") + rapid.IntRange(0, 40).Draw(t, "shift")
		after := rapid.SampledFrom([]int{0, maxTextBytes/4 - 40, maxTextBytes}).Draw(t, "after") + rapid.IntRange(0, 40).Draw(t, "shift")
		text := filler(before) + " " + form + " " + filler(after)
		got := ForPages(text)
		if hasSecret(got) || len(got) > maxTextBytes {
			t.Fatalf("%s became %s", form, strings.Trim(got, ".\n"))
		}
		recorded := redactReply(NewFullText(), appsURL, 200, `{"diagnostics":`+quote(text)+`}`, 700)
		if valueOf(recorded, "diagnostics") != got {
			t.Fatalf("%s: a recording with full text differs from what is decoded", form)
		}
	})
}

func TestEvidenceIsNotMasked(t *testing.T) {
	for _, text := range []string{
		"Queue's AM resource limit exceeded. Details : AM Partition = <DEFAULT_PARTITION>; AM Resource Request = <memory:2048, vCores:1>",
		"1/1 local-dirs are bad: /data", "hdfs://nn:8020/user/alice@EXAMPLE.COM/job.jar", "Task design: assigned=3", "KeyError: 'id'",
		"Client cannot authenticate via:[TOKEN, KERBEROS]", "--class org.example.Bypass --jar x.jar",
		"launch_container.sh: line 22: $PWD:$PWD/__spark_conf__:$HADOOP_CONF_DIR:/usr/hdp/${hdp.version}/x.jar: bad substitution",
		"CLASSPATH=$HADOOP_TOKEN_DIR:$PWD:./lib", `export PWD="/data/yarn/usercache/alice"`,
		"Failed to renew token: Kind: HDFS_DELEGATION_TOKEN, Service: 192.0.2.44:8020, Ident: (token for alice: HDFS_DELEGATION_TOKEN owner=alice, masterKeyId=14)",
		"Kill job job_1_0042 received from alice@EXAMPLE.COM (auth:TOKEN) at 192.0.2.102", "bob (auth:PROXY) via hive (auth:KERBEROS)", "root (auth:SIMPLE)",
		"org.apache.hadoop.ipc.RemoteException(org.apache.hadoop.security.token.SecretManager$InvalidToken): token (token for alice) is expired",
		"org.apache.hadoop.security.token.SecretManager$InvalidToken: appattempt_1_0001_000001 not found in AMRMTokenSecretManager.",
		"Priority: 1, Token: null, ExecutionType: GUARANTEED", "Token: Token { kind: ContainerToken, service: 192.0.2.1:8041 }",
		"Access denied for user 'al'@'db' (using password: YES)", "spark.security.credentials.hive.enabled=false",
		"cat: /etc/passwd: Permission denied", "/data/container_tokens: No such file or directory", "line 3: DB_PASSWORD: unbound variable",
		"Failed to get a token: java.io.IOException: no route", "Basic authentication failed", "mkdir -p /data/tmp", "docker run -p 8080:80 image",
		"property: security.delegation.tokens.enabled, false", "property: jobmanager.rpc.port, 6123", "INFO -     --host\nINFO -     db",
		"Missing option --password\nCaused by: x", "Failed to renew token:\njava.io.IOException: no route",
		"Column 'id' does not exist where it was expected",
	} {
		if got := Mask(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

// shorten cuts a line at a space, which may be inside a secret.
func TestKnownFormsAreMaskedInALineThatIsCutAtAnySpace(t *testing.T) {
	withSpaces := []string{
		`password="S3 XYZ more"`, `token: 'S3 XYZ more'`, `PWD={S3 XYZ more}`, `'-Ddb.password=S3 XYZ more'`, `with password "S3 XYZ more"`,
	}
	for _, form := range append(withSpaces, knownForms...) {
		for at := range len(form) {
			if form[at] != ' ' {
				continue
			}
			if got := Mask(form[:at]); hasSecret(got) {
				t.Errorf("%s became %s", form[:at], got)
			}
		}
	}
}

func TestAnArgumentOnItsOwnLineKeepsThePrefix(t *testing.T) {
	log := "1 INFO -     --pwd\n2 INFO -     S3XYZ\n3 INFO -     --host"
	if got := Mask(log); got != "1 INFO -     --pwd\n2 INFO -     ***\n3 INFO -     --host" {
		t.Error(got)
	}
	if got := WithoutCutLine("wd\n2 INFO -     S3XYZ\nmore"); got != "2 INFO -     ***\nmore" {
		t.Error(got)
	}
}

// A pattern is compiled only when a line has its hint, so a mistake in a rare pattern would otherwise panic in production.
func TestEveryFormCompiles(t *testing.T) {
	for _, f := range slices.Concat(namedForms, shapedForms, evidenceForms) {
		if f.pattern().NumSubexp() == 0 {
			t.Errorf("%s has no group", f.pattern())
		}
	}
}
