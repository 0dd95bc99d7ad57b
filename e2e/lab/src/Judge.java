import java.io.*;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.codehaus.jettison.json.JSONObject;

/** Says of each scheduler file whether a stock ResourceManager takes it. Without files, it reads their paths from standard input. */
public final class Judge {
  private final List<String> options;
  private final String work;
  /** Hadoop keeps constants whose length is the number of resource types. So each list of types gets its own copy of the classes. */
  private final Map<String, Function<List<String>, String>> trialsByResourceTypes = new HashMap<>();

  private Judge(String work, List<String> options) {
    this.work = work;
    this.options = options;
  }

  public static void main(String[] args) {
    List<String> words = List.of(args).subList(1, args.length);
    Judge judge = new Judge(args[0], words.stream().filter(word -> word.startsWith("--")).toList());
    List<String> paths = words.stream().filter(word -> !word.startsWith("--")).toList();
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    // The XML parsers print each error, which the verdict has too.
    PrintStream err = System.err;
    if (System.getenv("LAB_LOG") == null) System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      Iterator<String> remaining = paths.isEmpty() ? in.lines().iterator() : paths.iterator();
      while (remaining.hasNext()) out.println(judge.answer(remaining.next()));
      Runtime.getRuntime().halt(0);
    } catch (Throwable e) {
      e.printStackTrace(err);
      Runtime.getRuntime().halt(1);
    }
  }

  private String answer(String path) throws Exception {
    List<String> request = new ArrayList<>(List.of(work, path));
    request.addAll(options);
    String types = resourceTypes(Case.of(Path.of(path), options));
    if (options.contains("--thorough") || !trialsByResourceTypes.containsKey(types)) trialsByResourceTypes.put(types, freshTrial());
    String json = trialsByResourceTypes.get(types).apply(request);
    JSONObject verdict = new JSONObject(json);
    if (verdict.optBoolean("spoilt")) trialsByResourceTypes.remove(types);
    return options.contains("--json") ? json : forPeople(path, verdict);
  }

  private static String forPeople(String path, JSONObject verdict) {
    List<String> refusals = new ArrayList<>();
    if (verdict.has("start")) refusals.add("refused\t" + verdict.optString("start"));
    if (verdict.has("refresh")) refusals.add("refused at a refresh\t" + verdict.optString("refresh"));
    if (verdict.has("old")) refusals.add("the old file is refused\t" + verdict.optString("old"));
    String line = path + "\t" + (refusals.isEmpty() ? "accepted" : String.join("\t", refusals));
    return verdict.has("scheduler") ? line + "\n" + verdict.optString("scheduler") : line;
  }

  private static String resourceTypes(Case c) throws IOException {
    try (URLClassLoader directory = new URLClassLoader(new URL[] {c.directory().toUri().toURL()})) {
      Configuration site = new Configuration(false);
      site.setClassLoader(directory);
      List.of("core-site.xml", "yarn-site.xml", "resource-types.xml").forEach(site::addResource);
      return site.get("yarn.resource-types", "");
    } catch (RuntimeException unreadable) {
      // The trial will meet the same error, and report it.
      return "";
    }
  }

  /** Loads Hadoop's classes anew, so that none of their static fields has a value yet. */
  @SuppressWarnings("unchecked")
  private static Function<List<String>, String> freshTrial() throws Exception {
    List<URL> classpath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) classpath.add(Path.of(entry).toUri().toURL());
    ClassLoader loader = new URLClassLoader(classpath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    return (Function<List<String>, String>) loader.loadClass("Trial").getConstructor().newInstance();
  }
}
