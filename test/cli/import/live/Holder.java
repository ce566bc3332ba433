import java.util.List;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** An ApplicationMaster that holds containers: Holder COUNT MEMORY_MB SECONDS [PARTITION]. */
public class Holder {
  public static void main(String[] args) throws Exception {
    YarnConfiguration conf = new YarnConfiguration();
    AMRMClient<AMRMClient.ContainerRequest> manager = AMRMClient.createAMRMClient();
    NMClient nodes = NMClient.createNMClient();
    manager.init(conf);
    manager.start();
    nodes.init(conf);
    nodes.start();
    manager.registerApplicationMaster("localhost", -1, "");
    AMRMClient.ContainerRequest request = new AMRMClient.ContainerRequest(
        Resource.newInstance(Integer.parseInt(args[1]), 1), null, null, Priority.newInstance(1), true,
        args.length > 3 ? args[3] : null);
    for (int i = 0; i < Integer.parseInt(args[0]); i++) manager.addContainerRequest(request);
    for (int second = 0; second < Integer.parseInt(args[2]); second++) {
      for (Container container : manager.allocate(0.5f).getAllocatedContainers()) {
        manager.removeContainerRequest(request);
        nodes.startContainer(container,
            ContainerLaunchContext.newInstance(null, null, List.of("sleep 900"), null, null, null));
      }
      Thread.sleep(1000);
    }
    manager.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "", "");
  }
}
