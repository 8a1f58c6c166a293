import java.util.Random;
import weka.classifiers.rules.JRip;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** Prints JRip's mean rule count and REPTree's mean size, over 10 folds x 3 of an ARFF file. */
public class Sizes {
  public static void main(String[] args) throws Exception {
    Instances data = DataSource.read(args[0]);
    data.setClassIndex(data.numAttributes() - 1);
    double rules = 0, nodes = 0;
    for (int repeat = 0; repeat < 3; repeat++) {
      data.randomize(new Random(repeat));
      data.stratify(10);
      for (int fold = 0; fold < 10; fold++) {
        Instances train = data.trainCV(10, fold, new Random(fold));
        JRip ripper = new JRip();
        ripper.buildClassifier(train);
        rules += ripper.getMeasure("measureNumRules");
        REPTree tree = new REPTree();
        tree.buildClassifier(train);
        nodes += tree.getMeasure("measureTreeSize");
      }
    }
    System.out.println(rules / 30 + " " + nodes / 30);
  }
}
