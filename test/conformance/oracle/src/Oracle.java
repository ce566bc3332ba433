import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.apache.hadoop.yarn.util.resource.Resources;

/** The command line: one line of JSON per cluster. */
public final class Oracle {
  private interface Question {
    void answer(VirtualRM rm, Map<String, Object> result) throws Exception;
  }

  public static void main(String[] args) {
    int status = 0;
    try {
      status = run(args);
    } catch (Throwable failure) {
      failure.printStackTrace();
      status = 70;
    }
    Runtime.getRuntime().halt(status); // Hadoop leaves threads behind
  }

  private static int run(String[] args) throws Exception {
    List<String> words = new ArrayList<>(List.of(args));
    int flag = words.indexOf("--until");
    long untilMs = flag < 0 ? Long.MAX_VALUE : Inputs.millis(words.remove(flag + 1));
    words.remove("--until");
    String command = words.size() < 2 ? "" : words.remove(0);
    if (command.equals("check")) {
      for (String path : words) ask(path, (rm, result) -> result.put("queues", queues(new Simulation(rm, Settings.cluster))));
    } else if (command.equals("simulate")) {
      for (String dir : words) {
        ask(dir, (rm, result) ->
            result.putAll(new Simulation(rm, Settings.cluster).play(Inputs.yaml(new File(dir, "workload.yaml")), untilMs)));
      }
    } else if (command.equals("refresh") && words.size() == 2) {
      ask(words.get(0), (rm, result) -> refresh(new Simulation(rm, Settings.cluster).rm, new File(words.get(1)), result));
    } else if (command.equals("answer")) {
      for (String dir : words) ask(dir, (rm, result) -> answerAll(rm, dir, untilMs, result));
    } else {
      System.err.println("usage: oracle check PATH... | simulate DIR... [--until TIME] | refresh OLD NEW | answer DIR...");
      return 2;
    }
    return 0;
  }

  private static void ask(String path, Question question) throws Exception {
    if (!new File(path).exists()) throw new IllegalArgumentException("no such file or directory: " + path);
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("path", path);
    File scratch = Files.createTempDirectory("lbs-oracle").toFile();
    QueueMetrics.clearQueueMetrics();
    YarnAuthorizationProvider.destroy(); // it would keep the last cluster's ACLs
    DefaultMetricsSystem.setMiniClusterMode(true);
    VirtualRM rm = new VirtualRM();
    boolean loads = true;
    try {
      Configuration conf = Settings.load(new File(path), scratch);
      SecurityUtil.setConfiguration(conf);
      Groups.getUserToGroupsMappingServiceWithLoadedConfiguration(conf);
      UserGroupInformation.setConfiguration(conf);
      ResourceUtils.resetResourceTypes(conf);
      rm.boot(conf);
    } catch (RuntimeException refused) {
      loads = false;
      result.put("error", cause(refused));
    }
    result.put("loads", loads);
    if (loads) question.answer(rm, result);
    System.out.println(new ObjectMapper().writeValueAsString(result));
    if (rm.getRMContext() != null) rm.stop();
    FileUtil.fullyDelete(scratch);
  }

  /** The shares at rest; then the workload, if there is one; then a refresh to the directory `next`, if there is one. */
  private static void answerAll(VirtualRM rm, String dir, long untilMs, Map<String, Object> result) throws Exception {
    Simulation sim = new Simulation(rm, Settings.cluster);
    result.put("queues", queues(sim));
    File workload = new File(dir, "workload.yaml");
    if (workload.isFile()) result.putAll(sim.play(Inputs.yaml(workload), untilMs));
    File next = new File(dir, "next");
    if (next.isDirectory()) refresh(rm, next, result);
  }

  private static void refresh(VirtualRM rm, File next, Map<String, Object> result) throws Exception {
    if (!(rm.getResourceScheduler() instanceof CapacityScheduler)) throw new IllegalArgumentException("refresh is for the Capacity Scheduler");
    Settings.source = next;
    try {
      rm.refreshQueues();
      result.put("refreshable", true);
    } catch (Exception refused) {
      result.put("refreshable", false);
      result.put("error", cause(refused));
    }
  }

  private static List<Map<String, Object>> queues(Simulation sim) {
    List<Map<String, Object>> rows = new ArrayList<>();
    if (sim.rm.getResourceScheduler() instanceof CapacityScheduler capacity) {
      List<CSQueue> queues = new ArrayList<>(List.of(capacity.getRootQueue()));
      for (int i = 0; i < queues.size(); i++) {
        CSQueue queue = queues.get(i);
        if (queue.getChildQueues() != null) queues.addAll(queue.getChildQueues());
        for (String partition : sim.partitions) {
          rows.add(row(queue.getQueuePath(), partition, queue.getEffectiveCapacity(partition), queue.getEffectiveMaxCapacity(partition)));
        }
      }
    } else if (sim.rm.getResourceScheduler() instanceof FairScheduler fair) {
      for (FSQueue queue : fair.getQueueManager().getQueues()) {
        rows.add(row(queue.getName(), "", queue.getSteadyFairShare(),
            Resources.componentwiseMin(queue.getMaxShare(), fair.getClusterResource())));
      }
    }
    rows.sort(Comparator.comparing(row -> (String) row.get("path")));
    return rows;
  }

  private static Map<String, Object> row(String path, String partition, Resource guaranteed, Resource maximum) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("path", path);
    row.put("partition", partition);
    row.put("guaranteed", amount(guaranteed));
    row.put("maximum", amount(maximum));
    return row;
  }

  private static Map<String, Object> amount(Resource resource) {
    return new TreeMap<>(Map.of("memoryMb", resource.getMemorySize(), "vcores", resource.getVirtualCores()));
  }

  private static String cause(Throwable failure) {
    String text = String.valueOf(failure.getMessage());
    while ((failure = failure.getCause()) != null) {
      if (!text.contains(String.valueOf(failure.getMessage()))) text += ": " + failure.getMessage();
    }
    return text.replaceAll("(\\w+\\.)+(\\w+Exception): ", "").replace(new File("").getAbsolutePath() + "/", "");
  }
}
