namespace Sanuki.Template.Editor
{
    // Inside the namespace, so that no class of the world's can take one of these names.
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;
    using UdonSharp;
    using UdonSharpEditor;
    using UnityEditor;
    using UnityEngine;
    using UnityEngine.SceneManagement;
    using Object = UnityEngine.Object;

    /// <summary>Wires the open scene as the simulator wired the world. A second run changes nothing.</summary>
    internal sealed class ApplySetup
    {
        /// <summary>The simulator orders names by their bytes of UTF-8.</summary>
        private static readonly Comparer<string> ByBytes = Comparer<string>.Create((left, right) =>
        {
            byte[] a = Encoding.UTF8.GetBytes(left), b = Encoding.UTF8.GetBytes(right);
            return a.Zip(b, (x, y) => x - y).Concat(new[] { a.Length - b.Length }).FirstOrDefault(order => order != 0);
        });

        public readonly Report Report = new Report();
        /// <summary>Each slot with its holder, by class and then by number.</summary>
        public readonly List<KeyValuePair<Component, Component>> Slots = new List<KeyValuePair<Component, Component>>();

        private readonly Dictionary<Type, ClassTable> _classes = Tables.Classes.ToDictionary(table => table.Type);
        private readonly Dictionary<string, GameObject> _objects = new Dictionary<string, GameObject>();
        private readonly Dictionary<Component, ComponentTable> _listed = new Dictionary<Component, ComponentTable>();
        private readonly Settings _settings;
        private Component _root;

        private ApplySetup()
        {
            _settings = new Settings(Find, Report);
        }

        [MenuItem(Tables.Menu + "Apply Setup")]
        private static void RunAndReport()
        {
            Report report = Run().Report;
            Debug.Log($"Apply Setup made {report.Changes.Count} changes.\n{string.Join("\n", report.Changes)}");
            foreach (string difference in report.Differences) Debug.LogWarning("Apply Setup: " + difference);
        }

        public static ApplySetup Run()
        {
            // A behaviour cannot be added until its program has been compiled.
            UdonSharp.Compiler.UdonSharpCompilerV1.CompileSync();
            var setup = new ApplySetup();
            setup.PlaceRoot();
            foreach (ObjectTable table in Tables.Objects) setup.PlaceObject(table);
            setup.FillPools();
            foreach (KeyValuePair<Component, ComponentTable> listed in setup._listed) setup.Configure(listed.Key, listed.Value);
            setup.WireRoot();
            return setup;
        }

        /// <summary>Adds a builtin on an object of its own, which the next Apply Setup has the root construct.</summary>
        public static void Place(Type builtin)
        {
            GameObject placed = Create(builtin.Name, Selection.activeTransform);
            UdonSharpUndo.AddComponent(placed, builtin);
            Selection.activeGameObject = placed;
        }

        public static string PathOf(Transform transform) => transform.parent == null ? transform.name : PathOf(transform.parent) + "/" + transform.name;

        private static string Describe(Component component) => $"{component.GetType().Name} on \"{PathOf(component.transform)}\"";

        private static IEnumerable<GameObject> Tops() => SceneManager.GetActiveScene().GetRootGameObjects();

        private static IEnumerable<GameObject> Children(Transform parent) => Enumerable.Range(0, parent.childCount).Select(index => parent.GetChild(index).gameObject);

        private static GameObject Create(string name, Transform parent)
        {
            var created = new GameObject(name);
            created.transform.SetParent(parent, false);
            Undo.RegisterCreatedObjectUndo(created, Report.UndoName);
            return created;
        }

        /// <summary>The table of a behaviour's class, or of the nearest of its ancestors that has one.</summary>
        private ClassTable ClassOf(Component behaviour)
        {
            for (Type type = behaviour.GetType(); type != null; type = type.BaseType)
            {
                if (_classes.TryGetValue(type, out ClassTable table)) return table;
            }
            return null;
        }

        private List<Component> Behaviours()
        {
            return Tops().SelectMany(top => top.GetComponentsInChildren<UdonSharpBehaviour>(true)).Where(behaviour => ClassOf(behaviour) != null).Cast<Component>().ToList();
        }

        private Object Find(Target target)
        {
            if (!_objects.TryGetValue(target.Path, out GameObject found)) return null;
            if (target.Type == typeof(GameObject)) return found;
            return typeof(Component).IsAssignableFrom(target.Type) ? found.GetComponent(target.Type) : null;
        }

        /// <summary>Each package has a root of its own, so it is known by its class and not by its name.</summary>
        private void PlaceRoot()
        {
            _root = Behaviours().FirstOrDefault(Tables.Root.Type.IsInstanceOfType);
            if (_root == null)
            {
                _root = UdonSharpUndo.AddComponent(Create(Tables.Root.Name, null), Tables.Root.Type);
                Report.Changes.Add("created the root");
            }
            _objects[Tables.Root.Name] = _root.gameObject;
        }

        private void PlaceObject(ObjectTable table)
        {
            int slash = table.Path.LastIndexOf('/');
            string name = table.Path.Substring(slash + 1);
            Transform parent = slash < 0 ? null : _objects[table.Path.Substring(0, slash)].transform;
            List<GameObject> found = (parent == null ? Tops() : Children(parent)).Where(candidate => candidate.name == name).ToList();
            if (found.Count > 1) Report.Differences.Add($"{found.Count} objects have the path \"{table.Path}\"; the first is used");

            GameObject placed = found.FirstOrDefault();
            if (placed == null)
            {
                // Where an object stands is the creator's business, once there is one.
                placed = Create(name, parent);
                placed.transform.localPosition = table.Position;
                placed.transform.localRotation = table.Rotation;
                placed.transform.localScale = table.Scale;
                placed.layer = table.Layer;
                Report.Changes.Add($"created \"{table.Path}\"");
            }
            if (placed.activeSelf != table.IsActive)
            {
                Undo.RecordObject(placed, Report.UndoName);
                placed.SetActive(table.IsActive);
                Report.Changes.Add($"switched \"{table.Path}\" {(table.IsActive ? "on" : "off")}");
            }
            _objects[table.Path] = placed;
            foreach (ComponentTable component in table.Components) PlaceComponent(placed, table.Path, component);
        }

        private void PlaceComponent(GameObject placed, string path, ComponentTable table)
        {
            bool isComponent = typeof(Component).IsAssignableFrom(table.Type);
            Component component = isComponent ? placed.GetComponents(table.Type).FirstOrDefault(candidate => !_listed.ContainsKey(candidate) && (ClassOf(candidate)?.Type ?? table.Type) == table.Type) : null;
            if (component == null && isComponent && !table.Type.IsAbstract)
            {
                bool isBehaviour = typeof(UdonSharpBehaviour).IsAssignableFrom(table.Type);
                component = isBehaviour ? UdonSharpUndo.AddComponent(placed, table.Type) : Undo.AddComponent(placed, table.Type);
                if (component != null) Report.Changes.Add($"added {Describe(component)}");
            }
            if (component == null) Report.Differences.Add($"\"{path}\" has no {table.Type.Name}, and one cannot be added for you");
            else _listed[component] = table;
        }

        private void Configure(Component component, ComponentTable table)
        {
            string place = Describe(component);
            if (!table.IsEnabled || Settings.Has(component, "enabled")) _settings.Set(component, place, "enabled", table.IsEnabled);
            foreach (KeyValuePair<string, object> value in table.Values) _settings.Set(component, place, value.Key, value.Value);
            foreach (KeyValuePair<string, object> value in table.Defaults) _settings.Expect(component, place, value.Key, value.Value);
        }

        /// <summary>Slots are numbered by their holders' paths. Those that are there already are kept.</summary>
        private void FillPools()
        {
            List<Component> behaviours = Behaviours();
            var spare = behaviours.Where(IsSlot).GroupBy(slot => slot.name).ToDictionary(group => group.Key, group => group.First());
            var holders = new Queue<Component>(behaviours.Where(behaviour => !IsSlot(behaviour)).OrderBy(holder => $"{PathOf(holder.transform)}//{ClassOf(holder).Name}", ByBytes));
            var counts = new Dictionary<string, int>();
            var slots = new List<KeyValuePair<Component, Component>>();
            while (holders.Count > 0)
            {
                Component holder = holders.Dequeue();
                foreach (PoolField field in ClassOf(holder).PoolFields)
                {
                    string className = _classes[field.Type].Name;
                    counts.TryGetValue(className, out int number);
                    counts[className] = number + 1;
                    string name = $"{className}_{number}";
                    if (spare.TryGetValue(name, out Component slot) && slot.GetType() == field.Type) spare.Remove(name);
                    else slot = UdonSharpUndo.AddComponent(Create(name, _root.transform), field.Type);

                    _settings.Set(holder, Describe(holder), field.Name, slot);
                    _objects[$"{Tables.Root.Name}/{name}"] = slot.gameObject;
                    slots.Add(new KeyValuePair<Component, Component>(slot, holder));
                    holders.Enqueue(slot);
                }
            }
            Slots.AddRange(slots.OrderBy(slot => ClassOf(slot.Key).Name, ByBytes));
            foreach (Component unused in spare.Values)
            {
                Report.Changes.Add($"removed the unused slot \"{unused.name}\"");
                Undo.DestroyObjectImmediate(unused.gameObject);
            }
        }

        private bool IsSlot(Component behaviour)
        {
            string prefix = ClassOf(behaviour).Name + "_";
            return behaviour.transform.parent == _root.transform && behaviour.name.StartsWith(prefix, StringComparison.Ordinal) && behaviour.name.Substring(prefix.Length).All(char.IsDigit);
        }

        private void WireRoot()
        {
            List<Component> placed = Behaviours().Where(behaviour => behaviour != _root && !IsSlot(behaviour)).ToList();
            foreach (Component unlisted in placed.Where(behaviour => !_listed.ContainsKey(behaviour)))
            {
                Report.Differences.Add($"{Describe(unlisted)} is not in world.toml, so it has not been tested");
            }
            ObjectTable[] globals = Tables.Objects.Where(table => table.Global != null).OrderBy(table => table.Global, ByBytes).ToArray();
            ObjectTable[] factories = Tables.Objects.Where(table => table.Factory != null).OrderBy(table => table.Factory, ByBytes).ToArray();
            Component logger = placed.FirstOrDefault(Tables.Logger.IsInstanceOfType), memory = placed.FirstOrDefault(Tables.Memory.IsInstanceOfType);
            Component instance = placed.FirstOrDefault(Tables.Instance.IsInstanceOfType);

            // The logger, the memory, the globals, the slots, the others and the instance; but a behaviour's slots come before it.
            bool IsStarted(Component behaviour) => _listed.TryGetValue(behaviour, out ComponentTable table)
                ? table.IsStarted
                : Tables.Behaviour.IsInstanceOfType(behaviour) && !factories.Any(factory => behaviour.transform.IsChildOf(_objects[factory.Path].transform));
            var pending = new HashSet<Component>(placed.Concat(Slots.Select(slot => slot.Key)).Where(IsStarted));
            ILookup<Component, Component> slotsOf = Slots.ToLookup(slot => slot.Value, slot => slot.Key);
            var order = new List<object>();
            void Add(Component behaviour)
            {
                if (behaviour == null || !pending.Remove(behaviour)) return;
                foreach (Component slot in slotsOf[behaviour]) Add(slot);
                order.Add(behaviour);
            }
            IEnumerable<Component> onGlobals = globals.SelectMany(table => _objects[table.Path].GetComponents<UdonSharpBehaviour>());
            IEnumerable<Component> others = placed.Where(behaviour => behaviour != instance).OrderBy(behaviour => ClassOf(behaviour).Name, ByBytes).ThenBy(behaviour => PathOf(behaviour.transform), ByBytes);
            foreach (Component behaviour in new[] { logger, memory }.Concat(onGlobals).Concat(Slots.Select(slot => slot.Key)).Concat(others).Concat(new[] { instance })) Add(behaviour);

            void Set(string field, object value) => _settings.Set(_root, "the root", field, value);
            Set(Tables.Root.Logger, logger);
            Set(Tables.Root.Memory, memory);
            Set(Tables.Root.Instance, instance);
            Set(Tables.Root.StartOrder, order.ToArray());
            Set(Tables.Root.GlobalNames, globals.Select(table => (object)table.Global).ToArray());
            Set(Tables.Root.Globals, globals.Select(table => (object)_objects[table.Path]).ToArray());
            Set(Tables.Root.FactoryNames, factories.Select(table => (object)table.Factory).ToArray());
            Set(Tables.Root.Factories, factories.Select(table => (object)_objects[table.Path]).ToArray());
        }
    }
}
