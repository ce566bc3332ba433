import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.converter.FSConfigToCSConfigArgumentHandler;

/** Runs Hadoop's fs2cs on each directory, into its folder fs2cs, and prints a line of JSON for each. */
public final class Fs2csBatch {
  public static void main(String[] directories) throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true);
    Method convert = FSConfigToCSConfigArgumentHandler.class.getDeclaredMethod("parseAndConvert", String[].class);
    convert.setAccessible(true);
    for (String directory : directories) {
      QueueMetrics.clearQueueMetrics();
      File out = new File(directory, "fs2cs");
      out.mkdirs();
      String site = directory + "/yarn-site.xml";
      String size = Files.readString(new File(directory, "cluster-resource").toPath());
      String[] args = {"-y", site, "-f", directory + "/fair-scheduler.xml", "-o", out.getPath(), "-c", size, "-s"};
      int status = (int) convert.invoke(new FSConfigToCSConfigArgumentHandler(), (Object) args);
      if (status == 0) {
        // It writes only the keys that change, to be laid over the old site file.
        File written = new File(out, "yarn-site.xml");
        Configuration merged = new Configuration(false);
        merged.addResource(new Path(site));
        merged.addResource(new Path(written.getPath()));
        merged.size();
        try (var stream = Files.newOutputStream(written.toPath())) {
          merged.writeXml(stream);
        }
      }
      System.out.println("{\"converted\": " + (status == 0) + "}");
    }
    Runtime.getRuntime().halt(0); // Hadoop leaves threads behind
  }
}
